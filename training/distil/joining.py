"""Long, untidy phrases such as "head chef (night shift)", made by joining two parts.

The target of one is the sum of its parts', so the teachers need not be asked. They teach a composer to keep every
part of a title or a name.
"""

import random
from collections.abc import Sequence

from training.distil.paraphrases import Words

_LINKS = {"": 20, "(": 20, "-": 20, ",": 15, "/": 10, ":": 3, "of": 4, "and": 4, "&": 4}
_LONE_WORD_SHARE = 0.4


def join_phrases(phrases: Sequence[Words], words: Sequence[str], count: int) -> dict[Words, tuple[Words, Words]]:
    """Each new phrase, and its parts. `words` come commonest first."""
    rng, joined = random.Random(0), {}
    for link in rng.choices(list(_LINKS), list(_LINKS.values()), k=count):
        first, second = rng.choices(phrases, k=2)
        if rng.random() < _LONE_WORD_SHARE:
            second = (words[int(len(words) ** rng.uniform(0.5, 1)) - 1],)
        joined[(*first, *link.split(), *second, *[")"] * (link == "("))] = first, second
    return joined
