"""Caches for work on words. Most words repeat, and the memory is bounded however long the others are."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_MOST_WORDS, _LONGEST_WORD = 2**15, 32


def remembering(work: Callable[[K], V], length: Callable[[K], int]) -> Callable[[K], V]:
    """A word that is remembered costs one lookup, and runs no Python."""

    class Results(dict[K, V]):
        def __missing__(self, word: K) -> V:
            result = work(word)
            if length(word) <= _LONGEST_WORD:
                if len(self) >= _MOST_WORDS:
                    self.clear()
                self[word] = result
            return result

    return Results().__getitem__


def remembering_each(
    work: Callable[[list[str]], Iterable[V]], most_words: int = _MOST_WORDS
) -> Callable[[list[str]], list[V]]:
    """Do the same for work that costs less in bulk. A word's result must not depend on the others."""
    results: dict[str, V] = {}

    def of_each(words: list[str]) -> list[V]:
        found = {word: result for word in words if (result := results.get(word)) is not None}
        if new := [word for word in dict.fromkeys(words) if word not in found]:
            found.update(zip(new, work(new), strict=True))
            if len(results) + len(new) > most_words:
                results.clear()
            results.update({word: found[word] for word in new[:most_words] if len(word) <= _LONGEST_WORD})
        return [found[word] for word in words]

    return of_each
