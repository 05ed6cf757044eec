"""Tokeniser 2: reading the many ways to write a thing as one, by rule and from a model's tables."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from phrasevec.text.batch import Batch, Reading
from phrasevec.text.phrase import Phrase
from phrasevec.text.quantities import UNITS, is_amount, quantity
from phrasevec.text.respelling import is_initials, respell
from phrasevec.text.runs import END, START, RunFilter, Runs
from phrasevec.text.tokeniser import tokenise_all

_MOST_WORDS = 256  # the parser scores every pair of words, so a phrase that would grow past this is left as it is
_TERM, _UNKNOWN, _VARIANT = 1, 2, 4  # what a phrase may hold, as bits


class Rewrites(NamedTuple):
    """A model's tables, from what is written to what is read. Each side is words with spaces between them."""

    misspellings: Mapping[str, str]  # of tokens outside the vocabulary
    variants: Mapping[str, str]  # abbreviations, numerals and split compounds
    terms: Mapping[str, str]  # to one entry of the vocabulary, spaces and all

    def word_variants(self) -> dict[str, str]:
        """The words that are read as one other word wherever they stand, as "ave" is."""
        return {written: read for written, read in self.variants.items() if written.isalpha() and read.isalpha()}


class Rewriter:
    """It reads unknown tokens, then variants, then quantities, then terms. Most phrases need none of that."""

    def __init__(self, rewrites: Rewrites, id_of: Mapping[str, int]) -> None:
        self._id_of, self._misspellings = id_of, rewrites.misspellings
        self._variants, self._terms = Runs(rewrites.variants), Runs(rewrites.terms)
        changing = [written for written, read in rewrites.variants.items() if written != read]
        self._may_be_variant, self._may_be_term = RunFilter(changing, id_of), RunFilter(list(rewrites.terms), id_of)
        self._is_unit = RunFilter(list(UNITS), id_of)

    def batch(self, texts: Sequence[str]) -> Batch:
        tokens = tokenise_all(texts, version=2)
        written = Batch.of(tokens, self._id_of)
        changed, readings = {}, {}
        for i, holds in self._suspects(written).items():
            words, found = self._rewrite(tokens[i], holds)
            if words != tokens[i] and len(words) <= _MOST_WORDS:
                changed[i] = words
                if found:
                    readings[i] = found
        return written.replacing(changed, readings, self._id_of) if changed else written

    def respell(self, phrase: Phrase) -> tuple[Phrase, list[Reading]]:
        """A caller's own tokens keep their places, so an unknown one is read only as one known word."""
        read = zip(phrase.words, self._read_unknown(phrase.words), strict=True)
        words = [word if word in self._id_of else token for token, word in read]
        return phrase._replace(words=words), self._readings(phrase.words, words)

    def _suspects(self, batch: Batch) -> dict[int, int]:
        """The phrases that may need a rule or a table, in order, and which."""
        ids = batch.ids
        holds = self._may_be_term(ids) * _TERM + (ids == len(self._id_of)) * _UNKNOWN
        holds += self._may_be_variant(ids) * _VARIANT
        for before in self._is_unit(ids[1:]).nonzero()[0].tolist():
            if not batch.words[before].isalpha():
                holds[before] |= _VARIANT
        suspects: dict[int, int] = {}
        positions = holds.nonzero()[0]
        phrases = np.searchsorted(batch.offsets, positions, "right") - 1
        for phrase, bits in zip(phrases.tolist(), holds[positions].tolist(), strict=True):
            suspects[phrase] = suspects.get(phrase, 0) | bits
        return suspects

    def _rewrite(self, tokens: list[str], holds: int) -> tuple[list[str], list[Reading]]:
        read = self._read_unknown(tokens) if holds & _UNKNOWN else tokens
        if read != tokens or holds & _VARIANT:
            # These two stay side by side, so an item of either may be several words.
            written, read = [START, *tokens, END], [START, *read, END]
            self._read_variants(written, read)
            if read != written:
                return self._terms.replaced(" ".join(read[1:-1]).split()), self._readings(written, read)
        return self._terms.replaced(tokens) if holds & _TERM else tokens, []

    def _read_unknown(self, tokens: Sequence[str]) -> list[str]:
        id_of, misspellings = self._id_of, self._misspellings
        return [token if token in id_of else misspellings.get(token) or respell(token, id_of) for token in tokens]

    def _read_variants(self, written: list[str], read: list[str]) -> None:
        for start, end, replacement in self._variants.find(read):
            run, replacement = _without_context(read, start, end, replacement)
            if run.stop > run.start + 1 or not _stands_for_itself(written[run.start], read, run.start, replacement):
                written[run], read[run] = [" ".join(written[run])], [replacement]
        for unit in () if UNITS.keys().isdisjoint(read) else _unit_places(read):
            # The two become one item, to be reported together; an empty one keeps the later places.
            pair = slice(unit - 1, unit + 1)
            written[pair], read[pair] = [" ".join(written[pair]), ""], [" ".join(quantity(*read[pair])), ""]

    def _readings(self, written: Sequence[str], read: Sequence[str]) -> list[Reading]:
        pairs = zip(written, read, strict=True)
        return [Reading(before, after, before in self._misspellings) for before, after in pairs if before != after]


def _without_context(read: Sequence[str], start: int, end: int, replacement: str) -> tuple[slice, str]:
    """The part of a run that its replacement changes: of "<s> st" and "<s> saint", only the last word."""
    words = replacement.split()
    if min(end - start, len(words)) > 1 and words[0] == read[start]:
        start, words = start + 1, words[1:]
    if min(end - start, len(words)) > 1 and words[-1] == read[end - 1]:
        end, words = end - 1, words[:-1]
    return slice(start, end), " ".join(words)


def _stands_for_itself(written: str, read: Sequence[str], place: int, replacement: str) -> bool:
    """Whether the word at `place` only looks like an abbreviation, being initials, a unit or the start of a code."""
    if is_initials(written) and " " not in replacement:
        return True  # "H.R." may stand for two words, but "J.R." is not "junior"
    word = read[place]
    if replacement[0].isdigit() or word in (START, END):
        return False
    # Neither "24 hr" nor "hr 4173" is about human resources.
    return bool(is_amount(read[place - 1]) and word in UNITS) or (len(word) == 2 and read[place + 1][0].isdigit())


def _unit_places(words: Sequence[str]) -> Iterator[int]:
    """The units that follow an amount. A mark that closes a quotation is none, nor is "in" before a word."""
    opened: set[str] = set()
    for place, (before, word, after) in enumerate(zip(words, words[1:], words[2:], strict=False), 1):
        is_preposition = word == "in" and after != "x" and after[0].isalnum()
        if word in UNITS and is_amount(before) and word not in opened and not is_preposition:
            yield place
        elif word in ('"', "'"):
            opened ^= {word}
