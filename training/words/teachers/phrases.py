"""Which phrases get a target from the teachers. Nothing that is held out gets in."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple

from training.corpus.held_out import HeldOut
from training.corpus.trees import Tree, Words
from training.words.teachers.settings import PhraseCounts

_LONGEST_FRAGMENT = 8
_LINKS = {"": 20, "(": 20, "-": 20, ",": 15, "/": 10, ":": 3, "of": 4, "and": 4, "&": 4}
_LONE_WORD_SHARE = 0.4


class ChosenPhrases(NamedTuple):
    taught: list[Words]
    reversible: list[Words]  # those that are also taught in reverse
    joined: dict[Words, tuple[Words, Words]]  # these get a target from their two parts


def choose_phrases(
    wanted: PhraseCounts,
    words: Sequence[str],
    paraphrases: Sequence[tuple[Counter[Words], int]],
    mined: Counter[tuple[str, str]],
    fragments: Sequence[Tree],
    held_out: HeldOut,
) -> ChosenPhrases:
    """`paraphrases` has, for each set of pairs, its phrases' counts and how many of them to take."""
    known = set(words)

    def usable(phrase: Words) -> bool:
        return len(phrase) > 1 and known.issuperset(phrase) and phrase not in held_out

    def commonest(counts: Counter[Words], most: int) -> list[Words]:
        """Ties are broken by a hash, so that the choice is a fair sample and a larger one holds a smaller."""
        return list(islice(filter(usable, sorted(counts, key=lambda phrase: (-counts[phrase], _hash(phrase)))), most))

    def sample(phrases: Iterable[Words], most: int) -> list[Words]:
        return commonest(Counter(set(phrases)), most)

    by_kind = {kind: commonest(_of_kind(mined, kind), most) for kind, most in wanted.mined.items()}
    short = (phrase for kind in ("noun", "clause") for phrase in by_kind.get(kind, ()) if len(phrase) <= 3)
    backwards = sample((phrase[::-1] for phrase in short if phrase != phrase[::-1]), wanted.reversed)
    parts = [*(commonest(counts, most) for counts, most in paraphrases), *by_kind.values()]
    parts += (
        sample((tree.words for tree in fragments if len(tree.words) <= _LONGEST_FRAGMENT), wanted.fragments),
        backwards,
    )
    taught = dict.fromkeys(phrase for part in parts for phrase in part)
    joined = _join(list(taught), words, wanted.joined)
    joined = {phrase: halves for phrase, halves in joined.items() if usable(phrase) and phrase not in taught}
    return ChosenPhrases(list(taught), [phrase[::-1] for phrase in backwards], joined)


def _of_kind(mined: Counter[tuple[str, str]], kind: str) -> Counter[Words]:
    return Counter({tuple(phrase.split()): count for (its, phrase), count in mined.items() if its == kind})


def _hash(words: Words) -> bytes:
    return hashlib.blake2b(" ".join(words).encode(), digest_size=8).digest()


def _join(phrases: Sequence[Words], words: Sequence[str], count: int) -> dict[Words, tuple[Words, Words]]:
    """Long, untidy phrases such as "head chef (night shift)". They teach a composer to keep every part of a title."""
    rng, joined = random.Random(0), {}
    for link in rng.choices(list(_LINKS), list(_LINKS.values()), k=count):
        first, second = rng.choices(phrases, k=2)
        if rng.random() < _LONE_WORD_SHARE:
            second = (words[int(len(words) ** rng.uniform(0.5, 1)) - 1],)
        joined[(*first, *link.split(), *second, *[")"] * (link == "("))] = first, second
    return joined
