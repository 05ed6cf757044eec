"""The paraphrase pairs that the default model trains on, with every scored phrase taken out."""

from collections.abc import Iterable
from pathlib import Path

from phrasevec.errors import UserError
from phrasevec.text.tokeniser import tokenise
from training.corpus.held_out import HeldOut
from training.corpus.sources import read_lines

Words = tuple[str, ...]
Pair = tuple[Words, Words]


def read_ppdb(path: Path) -> list[tuple[str, str]]:
    """Lines of `a|||b`, with or without a score after them."""
    pairs = []
    for number, line in enumerate(read_lines(path), 1):
        left, *rest = line.split("|||")
        if rest:
            pairs.append((left, rest[0]))
        elif left.strip():
            raise UserError(f"{path}, line {number}: expected two phrases with ||| between them")
    return pairs


def usable_pairs(pairs: Iterable[tuple[str, str]], held_out: HeldOut) -> list[Pair]:
    split = ((tuple(tokenise(left)), tuple(tokenise(right))) for left, right in pairs)
    return [pair for pair in dict.fromkeys(split) if pair[0] != pair[1] and all(p and p not in held_out for p in pair)]
