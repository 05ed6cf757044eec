"""Keeping scored phrases out of the training data."""

from collections.abc import Iterable, Sequence

from phrasevec.text.tokeniser import tokenise


class HeldOut:
    """Multi-word phrases, recognised whatever their case, punctuation or word order."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._keys = {_key(words) for words in map(tokenise, texts) if len(words) > 1}

    def __contains__(self, words: Sequence[str]) -> bool:
        return len(words) > 1 and _key(words) in self._keys


def _key(words: Sequence[str]) -> tuple[str, ...]:
    return tuple(sorted(word for word in words if len(word) > 1 or word.isalnum()))
