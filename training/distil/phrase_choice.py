"""Which phrases the teacher is asked about."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import islice

from training.distil.paraphrases import Words


def commonest(counts: Counter[Words], most: int, usable: Callable[[Words], bool]) -> list[Words]:
    """Ties are broken by a hash, so that the choice is a fair sample and a larger one holds a smaller."""
    ranked = sorted(counts, key=lambda words: (-counts[words], _lot(words)))
    return list(islice(filter(usable, ranked), most))


def sample(phrases: Iterable[Words], most: int, usable: Callable[[Words], bool]) -> list[Words]:
    return commonest(Counter(set(phrases)), most, usable)


def _lot(words: Words) -> bytes:
    return hashlib.blake2b(" ".join(words).encode(), digest_size=8).digest()
