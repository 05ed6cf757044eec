"""Keeping scored phrases out of the training data."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from hashlib import blake2b
from typing import Self

import numpy as np

from phrasevec.arrays import Bools, Ints
from phrasevec.text.forest import Forest

ARTICLES = ("a", "an", "the")


class HeldOut:
    """Phrases of several words, recognised whatever their inflection, articles, punctuation or word order."""

    def __init__(self, phrases: Iterable[Sequence[str]] = (), lemmas: Mapping[str, str] = {}) -> None:
        self._hashes = _LemmaHashes(lemmas)
        self._keys = {self._key(words) for words in phrases if len(words) > 1}

    def __contains__(self, words: Sequence[str]) -> bool:
        return len(words) > 1 and self.has_form(words)

    def has_form(self, words: Sequence[str]) -> bool:
        """Whatever its length, for a phrase that reading may have made one word."""
        return self._key(words) in self._keys

    def identity(self) -> object:
        return sorted(self._keys), self._hashes.lemmas

    def including(self, phrases: Iterable[Sequence[str]]) -> Self:
        """With other forms of its phrases, which may be single words."""
        more = copy(self)
        more._keys = self._keys | set(map(self._key, phrases))
        return more

    def others(self, phrases: Forest, words: Sequence[str]) -> Ints:
        """The rows of the phrases that are not held out. Their ids index `words`."""
        if not len(phrases):
            return np.empty(0, np.int64)
        hashes = np.array([*map(self._hashes.__getitem__, words), 0], np.uint64)
        keys = np.add.reduceat(hashes[phrases.words], phrases.layout.offsets[:-1])
        held: Bools = np.isin(keys, np.fromiter(self._keys, np.uint64)) & (phrases.layout.lengths > 1)
        return np.flatnonzero(~held)

    def _key(self, words: Sequence[str]) -> int:
        return sum(map(self._hashes.__getitem__, words)) % 2**64


class _LemmaHashes(dict[str, int]):
    """Works each word's hash out when it is first asked for. A term's is the sum of its words'."""

    def __init__(self, lemmas: Mapping[str, str]) -> None:
        self.lemmas = lemmas

    def __missing__(self, word: str) -> int:
        self[word] = sum(map(self._hash, word.split())) % 2**64
        return self[word]

    def _hash(self, word: str) -> int:
        if word in ARTICLES or (len(word) == 1 and not word.isalnum()):
            return 0
        for _ in range(3):  # "meetings" leads to "meeting", and that on to "meet"
            word = self.lemmas.get(word, word)
        stem = word.removesuffix("s")  # a plural that the corpus lacks has no lemma
        return int.from_bytes(blake2b(stem.encode(), digest_size=8).digest())
