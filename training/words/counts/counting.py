"""How often each word and phrase occurs near each content word, and the PMI of that.

The matrix is a list of sparse blocks of rows. Its size is bounded by the rows and columns, whatever the corpus's.
"""

from collections.abc import Iterable
from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse import coo_array, csr_array

from phrasevec.arrays import Bools, Floats, Ints, ranges
from training.corpus.numbering import Numbering
from training.corpus.parsed import ParsedShard
from training.words.counts.arcs import arcs_of

Blocks: TypeAlias = list[csr_array]
Pmi: TypeAlias = Literal["positive", "smoothed", "plain"]

BLOCK_ROWS = 2048


def count_contexts(
    shard: ParsedShard, numbering: Numbering, pairs: Ints, columns: Ints, content: Bools, window: int
) -> Blocks:
    """A row for each word, then for each of the sorted `pairs`. `columns` gives each word's column, or -1."""
    text = numbering(shard)
    words, arcs = np.flatnonzero(text.words >= 0), arcs_of(text, numbering)
    places = pairs.searchsorted(arcs.pairs)
    listed = np.append(pairs, -1)[places] == arcs.pairs
    rows = np.concatenate([text.words[words], numbering.words + places[listed]]).astype(np.int32)
    lefts, rights = (np.concatenate([words, side[listed]]) for side in (arcs.lefts, arcs.rights))

    contexts = words[content[text.tags[words]] & (columns[text.words[words]] >= 0)]
    firsts = contexts.searchsorted(np.maximum(lefts - window, text.starts[lefts]))
    lengths = contexts.searchsorted(np.minimum(rights + window + 1, text.ends[rights])) - firsts
    near = contexts[ranges(firsts, lengths)]
    others = (near != lefts.repeat(lengths)) & (near != rights.repeat(lengths))
    cells = rows.repeat(lengths)[others], columns[text.words[near[others]]].astype(np.int32)
    shape = numbering.words + len(pairs), columns.max() + 1
    counts = coo_array((np.ones(len(cells[0]), np.uint32), cells), shape).tocsr()
    return [counts[start : start + BLOCK_ROWS] for start in range(0, shape[0], BLOCK_ROWS)]


def sum_blocks(shards: Iterable[Blocks]) -> Blocks:
    """Adding to the total costs as much as the total is large, so shards first gather in a smaller one."""
    total: Blocks = []
    recent: Blocks = []
    for counts in shards:
        _add(recent, counts)
        if 4 * _cells(recent) > _cells(total):
            _add(total, recent)
            recent = []
    _add(total, recent)
    return total


def context_chances(blocks: Blocks, word_rows: int, variant: Pmi) -> Floats:
    """From the words' rows, so that the choice of phrases does not move them. Smoothing favours rare contexts less."""
    seen = sum(
        block[: max(0, word_rows - i * BLOCK_ROWS)].sum(axis=0, dtype=np.float64) for i, block in enumerate(blocks)
    )
    weights = np.maximum(seen, 1) ** (0.75 if variant == "smoothed" else 1)
    chances: Floats = weights / weights.sum()
    return chances


def pmi(counts: csr_array, chances: Floats, variant: Pmi) -> csr_array:
    """A pair that was never seen gets 0. Only the plain variant keeps negative values."""
    expected = counts.sum(axis=1, dtype=np.float64).repeat(np.diff(counts.indptr)) * chances[counts.indices]
    values = np.log(counts.data / expected).astype(np.float32)
    block = csr_array(
        (values if variant == "plain" else values.clip(min=0), counts.indices, counts.indptr), counts.shape, copy=True
    )
    block.eliminate_zeros()
    return block.copy()  # frees the room of the zeros


def _add(total: Blocks, part: Blocks) -> None:
    if not total:
        total += part
        return
    for i, block in enumerate(part):
        # scipy makes room for both operands, and the copy gives back what was not needed.
        total[i] = (total[i] + block).copy()


def _cells(blocks: Blocks) -> int:
    return sum(block.nnz for block in blocks)
