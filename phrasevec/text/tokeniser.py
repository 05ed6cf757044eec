"""From text to the word forms that a model knows.

A model's words were made by these rules, so any change to them needs a new `VERSION`.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import compress, count

import regex

VERSION = 1

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}--\s]+", regex.V1)
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
)
# Sorting a run of marks takes quadratic time. Unicode's stream-safe form stops at 30 too.
_MARK_FLOOD = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")

_TOKEN = r"""
      [a-z0-9]++(?![^ ])                         # most words, which need no other rule to be tried
    | [a-z]+(?=n't(?!{letter}))                  # do|n't
    | n't(?!{letter})
    | '(?:s|re|ve|ll|d|m)(?!{letter})            # it|'s
    | (?:[a-z]\.){{2,}}                          # u.s.
    | [a-z](?:\+\+|\#|\+)(?!{letter})            # c++, c#
    | [0-9]+(?:[.,][0-9]+)+                      # 3.14, 1,000
    | {letter}+
    | \S
"""
# One grammar twice: `re` is faster, but has no class for combining marks.
_ascii_tokens = re.compile(_TOKEN.format(letter="[a-z0-9]"), re.VERBOSE).findall
_unicode_tokens = regex.compile(_TOKEN.format(letter=r"[\p{L}\p{M}\p{N}]"), regex.VERBOSE).findall
_needs_rules = re.compile("[^A-Za-z0-9 ]").search


def normalise(text: str) -> str:
    """Remove what must not change a vector: case, normal form, typography and extra space."""
    if not (text.isascii() and text.isprintable()):
        text = _INVISIBLE.sub(
            "", text, concurrent=False
        )  # on so short a text, giving up the GIL costs more than it frees
        text = _MARK_FLOOD.sub(r"\1", text, concurrent=False).translate(_TYPOGRAPHY)
        folded = unicodedata.normalize("NFKC", text).casefold()
        text = unicodedata.normalize("NFKC", folded).translate(_TYPOGRAPHY)
    return " ".join(text.lower().split())


def tokenise(text: str) -> list[str]:
    if text.isascii() and text.isprintable():
        return _ascii_tokens(text.lower())
    text = normalise(text)
    return _ascii_tokens(text) if text.isascii() else _unicode_tokens(text, concurrent=False)


def tokenise_all(texts: Sequence[str]) -> list[list[str]]:
    """`tokenise` for each text, with no Python call for those that are only ASCII letters, digits and spaces."""
    tokens = list(map(str.split, map(str.lower, texts)))
    for position in compress(count(), map(_needs_rules, texts)):
        tokens[position] = tokenise(texts[position])
    return tokens


def split_on_spaces(text: str) -> list[str]:
    return normalise(text).split()


def is_blank(text: str) -> bool:
    return not normalise(text)
