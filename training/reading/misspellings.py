"""Common misspellings, from codespell's dictionary, and words written without their vowels."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from importlib.resources import files

from rapidfuzz.distance import OSA

_LEAST_TIMES_RARER = 30
_SHORTEST = 4  # a shorter one is as likely someone's initials, unless it only has its letters out of order
_LONG = 7  # a shorter one is often a name too, so careful text must have it very seldom
_COMMON_WORDS = 20_000


def listed_misspellings(frequencies: Mapping[str, float], edited: Counter[str]) -> dict[str, str]:
    """`edited` counts words in careful text. What is common there is a word or a name after all."""
    found = {}
    for line in (files("codespell_lib") / "data" / "dictionary.txt").read_text("utf-8").splitlines():
        wrong, _, listed = line.partition("->")
        choices = [choice.strip() for choice in listed.strip(",").split(",")]
        right = min(choices, key=lambda word: (OSA.distance(wrong, word), -frequencies.get(word, 0)))
        is_slip = wrong.isascii() and wrong.isalpha() and (len(wrong) >= _SHORTEST or sorted(wrong) == sorted(right))
        is_rarer = _LEAST_TIMES_RARER * frequencies.get(wrong, 0) < frequencies.get(right, 0)
        if is_slip and is_rarer and edited[wrong] <= 1 + edited[right] / (400 if len(wrong) >= _LONG else 50_000):
            found[wrong] = right
    return found


def without_vowels(words: Sequence[str], known: Collection[str]) -> dict[str, str]:
    """Such as "prdctn". Where two words leave the same letters, the commoner has them."""
    common = (word for word in reversed(words[:_COMMON_WORDS]) if word.isalpha())
    short = {word[0] + re.sub(r"[aeiou]|(.)(?=\1)", "", word[1:]): word for word in common}
    return {form: word for form, word in short.items() if _SHORTEST <= len(form) < len(word) - 1 and form not in known}
