"""The words and phrases that /nearest offers. They must read well on their own."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

import regex

from training.words.offensive import is_offensive

_WORD = regex.compile(r"[\p{L}\p{M}]{2,}|[\p{Han}]|(?:[a-z]\.){2,}|[a-z](?:\+\+|#)")
_MARKUP = re.compile(r"nbsp|ndash|mdash|quot|amp|br|px|href|https?|www|formula|codice|(?:col|row)span|bgcolor|jpe?g")
_KINDS = ("noun", "name", "prepositional", "verb-object")
# "other countries" and "same year" point at something in their sentence, and say little without it.
_LEANING = re.compile(
    r"(?:other|same|such|many|several|various|few|most|more|much|own|only|certain|numerous|latter|following|previous"
    r"|aforementioned|respective|least|less|fewer|have|do|include|be|get)\b"
)


def lexicon_words(words: Iterable[str]) -> list[str]:
    return [word for word in words if _reads_well(word)]


def lexicon_phrases(counts: Counter[tuple[str, str]], known: set[str], most: int, least_count: int = 2) -> list[str]:
    """The commonest phrases made only of `known` words."""
    totals: Counter[str] = Counter()
    for (kind, phrase), count in counts.items():
        if kind in _KINDS and count >= least_count:
            # A verb and its bare object ("play role") seldom stand so in a text, so they must be commoner.
            totals[phrase] += count // 3 if kind == "verb-object" else count
    ranked = (phrase for phrase, count in totals.most_common() if count >= least_count and not _LEANING.match(phrase))
    whole = (phrase for phrase in ranked if _is_whole(phrase.split(), known) and not is_offensive(phrase))
    return [phrase.replace(" - ", "-") for phrase in islice(whole, most)]


def _reads_well(word: str) -> bool:
    return bool(_WORD.fullmatch(word)) and not _MARKUP.fullmatch(word) and not is_offensive(word)


def _is_whole(words: list[str], known: set[str]) -> bool:
    return words[0] in known and words[-1] in known and all(word in known or word == "-" for word in words)
