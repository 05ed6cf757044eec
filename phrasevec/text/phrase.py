"""A phrase as it enters the model: word forms, and as much of a parse as the caller has."""

from collections.abc import Sequence
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Arcs(NamedTuple):
    heads: Sequence[int]  # positions from 0; the root is its own head
    relations: Sequence[str]

    def without(self, gone: int) -> "Arcs":
        """The word's dependents move up to its head. If it was the root, the first of them takes over."""
        heir = self.heads[gone]
        if heir == gone:
            heir = next(word for word, head in enumerate(self.heads) if head == gone and word != gone)
        heads = [heir if head == gone else head for head in _omit(self.heads, gone)]
        return Arcs([head - (head > gone) for head in heads], _omit(self.relations, gone))


class Phrase(NamedTuple):
    """Normalised words. Tags or arcs, if given, overrule the parser's."""

    words: Sequence[str]
    tags: Sequence[str] | None = None
    arcs: Arcs | None = None

    def without(self, gone: int) -> "Phrase":
        return Phrase(
            _omit(self.words, gone), self.tags and _omit(self.tags, gone), self.arcs and self.arcs.without(gone)
        )


def tree_fault(heads: Sequence[int]) -> str | None:
    """Why `heads`, numbered as in CoNLL-U, do not form a tree."""
    for word, head in enumerate(heads, 1):
        if not 0 <= head <= len(heads):
            return f"token {word} has head {head}, but heads run from 0 to {len(heads)}"
    if (roots := heads.count(0)) != 1:
        return f"{roots} tokens have head 0, but exactly one must"
    rooted = {0}
    for start in range(1, len(heads) + 1):
        path, word = set(), start
        while word not in rooted:
            if word in path:
                return f"the heads form a cycle through token {word}"
            path.add(word)
            word = heads[word - 1]
        rooted |= path
    return None


def _omit(items: Sequence[T], gone: int) -> list[T]:
    return [*items[:gone], *items[gone + 1 :]]
