"""The user's own word vectors: word2vec text or binary, GloVe, fastText, or a spaCy model."""

import logging
import re
import struct
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from statistics import mode

import numpy as np

from phrasevec.arrays import Floats
from phrasevec.errors import UserError, excerpt
from phrasevec.progress import counted, say
from training.corpus.sources import opened
from training.corpus.trees import served_form
from training.words.table import WordTable

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_HEADER = re.compile(r"\s*([1-9][0-9]{0,11})\s+([1-9][0-9]{0,5})")
_FIRST_ROW = re.compile(rb"[0-9]+ [0-9]+ *\n(.*)")
_PRINTED_END = re.compile(rb"(?:[ \t][!-~]+){2}$")
_UNDECODED = "\ufffd"
_BLANKS = re.compile(r"[ \t]+")  # other spaces occur as words


def read_vectors(source: str) -> WordTable:
    """Every row, spelled and ordered as the source has it. The format is told from the contents."""
    path = Path(source)
    if not path.is_file():
        table = _read_spacy(source)
    else:
        with opened(path) as file:
            start = file.read(200_000)
        table = _read_binary(path, start) if _is_binary(start) else _read_text(path)
    if not table.rows.size:
        raise UserError(f"{source} has no word vectors")
    if len(broken := np.flatnonzero(~np.isfinite(table.rows).all(axis=1))):
        raise UserError(f"{source}: the vector of {excerpt(table.words[broken[0]])} holds NaN or infinity")
    return table


def adopt_vectors(table: WordTable, counts: Counter[str], most: int, *, splits_text: bool) -> WordTable:
    """Words take their served form. The corpus's come first, by frequency, then the rest in their own order."""
    rows: dict[str, int] = {}
    repeats, unusable = [], 0
    for row, (word, has_length) in enumerate(
        zip(table.words, np.count_nonzero(table.rows, axis=1).tolist(), strict=True)
    ):
        if not (form := served_form(word, splits_text)) or not has_length:
            unusable += 1
        elif rows.setdefault(form, row) != row:
            repeats.append(word)
    words = sorted(rows, key=lambda word: -counts[word])[:most]
    say(f"vectors: {len(table.words):,} rows of {table.rows.shape[1]} dimensions, of which {len(words):,} are kept")
    if repeats:
        say(f"vectors: {len(repeats):,} normalise to an earlier word, whose row wins, such as {_some(repeats)}")
    if unusable:
        say(f"vectors: {unusable:,} are all zeros, or are not one word to the tokeniser")
    if len(rows) > most:
        say(f"vectors: {len(rows) - most:,} are past the recipe's words.most")
    covered = [counts[word] for word in words if word in counts]
    if not covered:
        raise UserError(f"the vectors have no word of the corpus; theirs start {_some(table.words)}")
    tokens, distinct = sum(covered) / counts.total(), len(covered) / len(counts)
    say(f"vectors: they cover {tokens:.1%} of the corpus's tokens and {distinct:.1%} of its distinct words")
    return WordTable(words, table.rows[[rows[word] for word in words]])


def _some(words: Sequence[str]) -> str:
    return ", ".join(map(excerpt, words[:3]))


def _is_binary(start: bytes) -> bool:
    """word2vec's two formats have one header. In the text, a row ends in printed numbers."""
    if headed := _FIRST_ROW.match(start):
        return not _PRINTED_END.search(headed[1].rstrip(b" \t\r")[-100:])
    return start.startswith(_FASTTEXT_MAGIC)


def _read_binary(path: Path, start: bytes) -> WordTable:
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    logging.getLogger("gensim").setLevel(logging.ERROR)
    try:
        if start.startswith(_FASTTEXT_MAGIC):
            loaded = load_facebook_vectors(str(path.resolve()))
        else:
            # word2vec itself cuts long words in the middle of a character.
            loaded = KeyedVectors.load_word2vec_format(str(path.resolve()), binary=True, unicode_errors="replace")
    except (EOFError, ValueError, AssertionError, NotImplementedError, MemoryError, struct.error) as error:
        raise UserError(f"{path} is cut short or is not a file of word vectors: {error}") from None
    return WordTable(list(loaded.key_to_index), loaded.vectors[list(loaded.key_to_index.values())])


def _read_text(path: Path) -> WordTable:
    """gensim's reader names no line, stops at words with spaces, and spreads a lone number over a row."""
    words: list[str] = []
    rows: list[Floats] = []
    skipped: list[int] = []
    promised, dim = _shape(path)
    for number, line in islice(_lines(path), bool(promised), None):
        fields = _BLANKS.split(line)
        word, numbers = " ".join(fields[:-dim]).strip(" "), fields[-dim:]
        if len(fields) <= dim:
            raise UserError(f"{path}, line {number}: expected a word and {dim} numbers, found {len(fields) - 1}")
        try:
            row = np.array(numbers, np.float32)
        except ValueError:
            bad = next(field for field in numbers if not _is_number(field))
            raise UserError(f"{path}, line {number}: {excerpt(bad)} is not a number") from None
        # `route 66` cannot be told from a row with a number too many.
        if word and _UNDECODED not in word and not (" " in word and _is_number(fields[-dim - 1])):
            words.append(word)
            rows.append(row)
        else:
            skipped.append(number)
    if (found := len(words) + len(skipped)) < promised:
        raise UserError(f"{path} is cut short: its first line promises {promised:,} words, and it has {found:,}")
    if len(skipped) > len(words):
        raise UserError(f"{path}, line {skipped[0]}: expected one word in UTF-8 and {dim} numbers; most lines differ")
    if skipped:
        cause = "whose word is blank, is not UTF-8, or ends in a space and a number"
        say(f"vectors: skipped {counted(len(skipped), 'row')} {cause}, the first on line {skipped[0]}")
    return WordTable(words, np.array(rows, np.float32))


def _shape(path: Path) -> tuple[int, int]:
    """The rows that a header promises, or 0, and the dimensions: the header's, or else those of most early lines."""
    lines = [line for _, line in islice(_lines(path), 100)]
    if any("\0" in line for line in lines[:1]):
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8")
    if lines and (header := _HEADER.fullmatch(lines[0])):
        return int(header[1]), int(header[2])
    return 0, max(mode([len(_BLANKS.split(line)) for line in lines] or [0]) - 1, 1)


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    """Only a line feed ends a line, as a word may be a carriage return."""
    with opened(path) as file:
        for number, raw in enumerate(file, 1):
            if line := raw.decode("utf-8-sig", "replace").rstrip(" \t\r\n"):
                yield number, line


def _is_number(text: str) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _read_spacy(model: str) -> WordTable:
    import spacy

    try:
        vocab = spacy.load(model, exclude=["tagger", "parser", "senter", "ner"]).vocab
    except (OSError, ValueError, AttributeError):
        raise UserError(f"{model} is neither a file of word vectors nor a spaCy model") from None
    keys = sorted(vocab.vectors.key2row, key=vocab.vectors.key2row.__getitem__)
    rows = np.asarray(vocab.vectors.data, np.float32)[[vocab.vectors.key2row[key] for key in keys]]
    return WordTable([vocab.strings[key] for key in keys], rows)
