"""From texts to a batch of vocabulary entries: the normaliser's tokens, with each term as one entry."""

from bisect import bisect_right
from collections.abc import Collection, Mapping, Sequence
from itertools import compress, count

import numpy as np

from phrasevec.arrays import Ints, offsets_of
from phrasevec.text.batch import Batch, Reading
from phrasevec.text.chunk_reader import FEW_TEXTS, ChunkReader, readings_of
from phrasevec.text.normaliser import Normaliser
from phrasevec.text.phrase import Phrase
from phrasevec.text.rewrites import Rewrites
from phrasevec.text.runs import Neighbours, Runs


class Lookup:
    def __init__(
        self, id_of: Mapping[str, int], rewrites: Rewrites, function_words: Collection[str], *, splits_text: bool = True
    ) -> None:
        self.normaliser = Normaliser(id_of, rewrites, splits_text=splits_text)
        self._id_of, self._function_words = id_of, frozenset(function_words)
        self._reader = ChunkReader(self.normaliser, id_of, rewrites.variants)
        self._idioms = rewrites.idioms.keys() - rewrites.terms.keys()
        self._terms = Runs({**rewrites.idioms, **rewrites.terms})
        self._in_terms = Neighbours(rewrites.terms, lambda word: id_of.get(word, len(id_of)))
        self._is_term = np.zeros(len(id_of) + 1, bool)
        self._is_term[[id_of.get(term, -1) for term in rewrites.terms if " " not in term]] = True
        self._marks = np.random.default_rng(0).integers(2**40, size=len(id_of) + 1)
        self._marks[[*map(self._says_nothing, id_of), True]] = 0
        self._idiom_gists = set(self._gists(Batch.of(list(map(str.split, self._idioms)), id_of)).tolist())

    def batch(self, texts: Sequence[str]) -> Batch:
        """A text with no words gets a length of 0."""
        batch = self._reader.batch(texts)
        changed, readings = {}, {}
        for i in self._may_have_terms(batch) if len(batch) > FEW_TEXTS else range(len(batch)):
            words, terms = self.with_terms(batch.words[batch.offsets[i] : batch.offsets[i + 1]])
            if terms:
                changed[i], readings[i] = words, terms
        return batch.replacing(changed, readings, self._id_of) if changed else batch

    def respell(self, phrase: Phrase) -> tuple[Phrase, list[Reading]]:
        """Read a caller's own tokens, each of which stays one word."""
        tokens = self.normaliser.given(phrase.words)
        return phrase._replace(words=[token.form for token in tokens]), readings_of(tokens)

    def with_terms(self, normalised: Sequence[str]) -> tuple[list[str], list[Reading]]:
        """Make each term one entry, and list those that were used."""
        words, used = list(normalised), []
        for start, end, term in self._terms.find(words):
            written = " ".join(words[start:end])
            if written not in self._idioms or all(map(self._says_nothing, words[:start] + words[end:])):
                words[start:end] = [term]
                used.append(Reading(written, term, is_term=True))
        return words, used[::-1]

    def _may_have_terms(self, batch: Batch) -> list[int]:
        places = np.append(self._in_terms.find(batch.ids[:-1], batch.ids[1:]), self._is_term.take(batch.ids).nonzero())
        may_be_idioms = compress(count(), map(self._idiom_gists.__contains__, self._gists(batch).tolist()))
        return sorted({*may_be_idioms, *(bisect_right(batch.offsets, place) - 1 for place in places.tolist())})

    def _gists(self, batch: Batch) -> Ints:
        """Hash the known words of each phrase that say something. A phrase that is an idiom has that idiom's hash."""
        totals = offsets_of(self._marks.take(batch.ids))[batch.offsets]
        return totals[1:] - totals[:-1]

    def _says_nothing(self, word: str) -> bool:
        """Beside any other word, an idiom may be meant literally, as in "cold turkey sandwich"."""
        return word in self._function_words or not word.isalnum()
