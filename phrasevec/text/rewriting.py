"""Tokeniser 2: reading the many ways to write a thing as one, by rule and from a model's tables."""

from collections.abc import Mapping, Sequence
from itertools import filterfalse, islice
from typing import NamedTuple

import numpy as np

from phrasevec.text.amounts import NUMBER_WORDS
from phrasevec.text.batch import Batch, Reading
from phrasevec.text.phrase import Phrase
from phrasevec.text.quantities import TELLING_WORDS, find_quantities
from phrasevec.text.respelling import is_initials, respell
from phrasevec.text.runs import END, START, RunFilter, Runs
from phrasevec.text.tokeniser import normalise_for, split_normalised, tokenise_all

_MOST_WORDS = 256  # the parser scores every pair of words, so a phrase that would grow past this is left as it is
_MOST_QUANTITIES = 16  # each costs as much as composing a phrase, and text is read before it can be refused
_TERM, _UNKNOWN, _VARIANT, _AMOUNT, _UNIT = 1, 2, 4, 8, 16  # what a phrase may hold, as bits
_QUANTITY = _AMOUNT | _UNIT


class Rewrites(NamedTuple):
    """A model's tables, from what is written to what is read. Each side is words with spaces between them."""

    misspellings: Mapping[str, str]  # of tokens outside the vocabulary
    variants: Mapping[str, str]  # abbreviations, numerals and split compounds
    terms: Mapping[str, str]  # to one entry of the vocabulary, spaces and all

    def word_variants(self) -> dict[str, str]:
        """The words that are read as one other word wherever they stand, as "ave" is."""
        return {written: read for written, read in self.variants.items() if written.isalpha() and read.isalpha()}


class Rewriter:
    """It reads quantities, then unknown tokens, then variants, then terms. Most phrases need none of that."""

    def __init__(self, rewrites: Rewrites, id_of: Mapping[str, int]) -> None:
        self._id_of, self._misspellings = id_of, rewrites.misspellings
        self._variants, self._terms = Runs(rewrites.variants), Runs(rewrites.terms)
        changing = [written for written, read in rewrites.variants.items() if written != read]
        self._may_be_variant, self._may_be_term = RunFilter(changing, id_of), RunFilter(list(rewrites.terms), id_of)
        self._holds = np.append(np.zeros(len(id_of), np.int64), _UNKNOWN)
        for word in id_of.keys() & {*filterfalse(str.isalpha, id_of), *NUMBER_WORDS, *TELLING_WORDS}:
            self._holds[id_of[word]] = _quantity_bits(word)

    def batch(self, texts: Sequence[str]) -> Batch:
        tokens = tokenise_all(texts, version=2)
        written = Batch.of(tokens, self._id_of)
        changed, readings = {}, {}
        for i, holds in self._suspects(written).items():
            if len(tokens[i]) > _MOST_WORDS:
                continue
            words, found = self._rewrite(texts[i], tokens[i], holds)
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
        holds = self._holds.take(ids) + self._may_be_term(ids) * _TERM + self._may_be_variant(ids) * _VARIANT
        for position in (ids == len(self._id_of)).nonzero()[0].tolist():
            holds[position] |= _quantity_bits(batch.words[position])
        suspects: dict[int, int] = {}
        positions = holds.nonzero()[0]
        phrases = np.searchsorted(batch.offsets, positions, "right") - 1
        for phrase, bits in zip(phrases.tolist(), holds[positions].tolist(), strict=True):
            suspects[phrase] = suspects.get(phrase, 0) | bits
        return {phrase: bits for phrase, bits in suspects.items() if bits not in (_AMOUNT, _UNIT)}

    def _rewrite(self, text: str, tokens: list[str], holds: int) -> tuple[list[str], list[Reading]]:
        # These two stay side by side, so an item of either may be several words.
        written, read = tokens, tokens
        if holds & _QUANTITY == _QUANTITY and (with_quantities := self._read_quantities(text)):
            written, read = with_quantities
        elif holds & _UNKNOWN:
            read = self._read_unknown(tokens)
        if read != tokens or holds & _VARIANT:
            written, read = [START, *written, END], [START, *read, END]
            self._read_variants(written, read)
            if read[1:-1] != tokens:
                return self._terms.replaced(" ".join(read[1:-1]).split()), self._readings(written, read)
        return self._terms.replaced(tokens) if holds & _TERM else tokens, []

    def _read_quantities(self, text: str) -> tuple[list[str], list[str]] | None:
        """Each is one item, so that no table reads "25 v" as "25 5". The tokens between them are respelt."""
        text = normalise_for(text, version=2)
        if not (quantities := list(islice(find_quantities(text), _MOST_QUANTITIES))):
            return None
        written: list[str] = []
        read: list[str] = []
        position = 0
        for start, end, quantity in quantities:
            before, as_written = split_normalised(text[position:start], version=2), text[start:end].strip("-")
            if (joined := quantity.replace(" ", "")) in self._id_of:
                quantity = joined  # "3 g" is read as "3g" is
            is_unchanged = split_normalised(as_written, version=2) == quantity.split()
            written += [*before, quantity if is_unchanged else as_written]
            read += [*self._read_unknown(before), quantity]
            position = end
        rest = split_normalised(text[position:], version=2)
        return written + rest, read + self._read_unknown(rest)

    def _read_unknown(self, tokens: Sequence[str]) -> list[str]:
        id_of, misspellings = self._id_of, self._misspellings
        return [token if token in id_of else misspellings.get(token) or respell(token, id_of) for token in tokens]

    def _read_variants(self, written: list[str], read: list[str]) -> None:
        for start, end, replacement in self._variants.find(read):
            run, replacement = _without_context(read, start, end, replacement)
            if run.stop > run.start + 1 or not _stands_for_itself(written[run.start], read, run.start, replacement):
                written[run], read[run] = [" ".join(written[run])], [replacement]

    def _readings(self, written: Sequence[str], read: Sequence[str]) -> list[Reading]:
        pairs = zip(written, read, strict=True)
        return [Reading(before, after, before in self._misspellings) for before, after in pairs if before != after]


def _quantity_bits(word: str) -> int:
    """Which of a quantity's two parts a token may be."""
    has_digit = not word.isalpha() and any(map(str.isdigit, word))
    is_mixed = has_digit and not word.replace(".", "").isdigit()
    return _AMOUNT * (has_digit or word in NUMBER_WORDS) | _UNIT * (is_mixed or word in TELLING_WORDS)


def _without_context(read: Sequence[str], start: int, end: int, replacement: str) -> tuple[slice, str]:
    """The part of a run that its replacement changes: of "<s> st" and "<s> saint", only the last word."""
    words = replacement.split()
    if min(end - start, len(words)) > 1 and words[0] == read[start]:
        start, words = start + 1, words[1:]
    if min(end - start, len(words)) > 1 and words[-1] == read[end - 1]:
        end, words = end - 1, words[:-1]
    return slice(start, end), " ".join(words)


def _stands_for_itself(written: str, read: Sequence[str], place: int, replacement: str) -> bool:
    """Whether the word at `place` only looks like an abbreviation, being initials, a times sign or part of a code."""
    if is_initials(written) and " " not in replacement:
        return True  # "H.R." may stand for two words, but "J.R." is not "junior"
    word = read[place]
    is_before_number = word != END and read[place + 1][0].isdigit()
    # "60 cm h x 1 m" has no numeral, and "hr 4173" is not about human resources.
    return is_before_number and (word == "x" if replacement[0].isdigit() else len(word) == 2)
