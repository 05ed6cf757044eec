"""From text to the word forms that a model knows.

A model's words were made by one version of these rules, which it keeps for good. Any change needs a new version.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import compress, count

import regex

LATEST_VERSION = 2  # its tokens go on to `rewriting.py`

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}--\s]+", regex.V1)
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
)
# Sorting a run of marks takes quadratic time. Unicode's stream-safe form stops at 30 too.
_MARK_FLOOD = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
_BEFORE_FRACTION = re.compile("(?<=[0-9])(?=[¼-¾⅐-⅞])")  # or normalising would turn 1½ into 11/2

_SHARED = r"""
      [a-z0-9]++(?![^ ])                         # most words, which need no other rule to be tried
    | [a-z]+(?=n't(?!{letter}))                  # do|n't
    | n't(?!{letter})
    | '(?:s|re|ve|ll|d|m)(?!{letter})            # it|'s
    | [a-z](?:\+\+|\#|\+)(?!{letter})            # c++, c#
"""
_FIRST = r"""
    | (?:[a-z]\.){{2,}}                          # u.s.
    | [0-9]+(?:[.,][0-9]+)+                      # 3.14, 1,000
    | {letter}+
    | \S
"""
# It skips full stops, hyphens inside words and the sign before a number (#5), as people write both or neither.
_SECOND = r"""
    | [a-z](?:\.[ ]?[a-z](?!{letter}))+\.?       # i.b.m., j. k.
    | (?=[a-z])(?:{short}-){{0,3}}{part}(?:-(?:{part}|{short}))*+(?!{letter})    # str-de197, usb3.0
    | (?:[0-9]+|(?<![^ ])(?=\.))(?:[.,][0-9]+)+{letter}*                         # 3.14, 1,000, .5l
    | (?<=[0-9][ ])in\.                          # inches
    | {letter}+
    | (?<!{letter})-|-(?!{letter})
    | (?<![^ ])\.(?={letter})                    # .net
    | \#(?![0-9])
    | [^\s.\#-]
"""
_CODE_PARTS = {"short": "[a-z]{1,4}(?![a-z0-9])", "part": r"[a-z]*+[0-9](?:[a-z0-9]|\.[0-9])*+"}
# Each grammar twice: `re` is faster, but has no class for combining marks.
_GRAMMARS = {
    version: (
        re.compile((_SHARED + own).format(letter="[a-z0-9]", **_CODE_PARTS), re.VERBOSE).findall,
        regex.compile((_SHARED + own).format(letter=r"[\p{L}\p{M}\p{N}]", **_CODE_PARTS), regex.VERBOSE).findall,
    )
    for version, own in enumerate((_FIRST, _SECOND), 1)
}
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


def tokenise(text: str, version: int = 1) -> list[str]:
    text = normalise_for(text, version)
    return split_normalised(text, version) or text.split()


def normalise_for(text: str, version: int) -> str:
    return normalise(_BEFORE_FRACTION.sub(" ", text) if version > 1 and not text.isascii() else text)


def split_normalised(text: str, version: int) -> list[str]:
    ascii_tokens, unicode_tokens = _GRAMMARS[version]
    return ascii_tokens(text) if text.isascii() else unicode_tokens(text, concurrent=False)


def tokenise_all(texts: Sequence[str], version: int = 1) -> list[list[str]]:
    """`tokenise` for each text, with no Python call for those that are only ASCII letters, digits and spaces."""
    tokens = list(map(str.split, map(str.lower, texts)))
    for position in compress(count(), map(_needs_rules, texts)):
        tokens[position] = tokenise(texts[position], version)
    return tokens


def split_on_spaces(text: str) -> list[str]:
    return normalise(text).split()


def is_blank(text: str) -> bool:
    return not normalise(text)
