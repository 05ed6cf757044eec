"""Folding case and Unicode forms, and splitting text into words as they are written. No model is needed for either."""

import re
import unicodedata
from collections.abc import Iterable

import regex

# Most text is in these characters, of which only the case can differ.
_is_simple = re.compile("[ -~À-Þà-ÿ]*").fullmatch
_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}\p{Cc}--\s]+", regex.V1)
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u2018\u2019\u201a\u201b\u2032\u02bc\u00b4", "'")
    | dict.fromkeys("\u201c\u201d\u201e\u201f\u2033\u00ab\u00bb", '"')
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
)
# Sorting a run of marks takes quadratic time. Unicode's stream-safe form stops at 30 too.
_MARK_FLOOD = regex.compile(r"([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+")
_BEFORE_FRACTION = re.compile(r"(?<=\d)(?=[¼-¾⅐-⅞])")  # or normalising would turn 1½ into 11/2
_BEFORE_EXPONENT = re.compile("(?<=[0-9])(?=[¹²³⁰⁴-⁹⁻])")  # or 10⁶ into 106
_ASCII_NUMBERS = str.maketrans(
    {chr(point): str(int(chr(point))) for point in range(0x80, 0x2000) if chr(point).isdecimal()}
    | {"\u066b": ".", "\u066c": ",", "\u066a": "%", "≤": "<=", "≥": ">="}
)

# It skips full stops, hyphens inside words and the sign before a number (#5), as people write both or neither.
_GRAMMAR = r"""
      [a-z0-9]++(?![^ ])                         # most words, which need no other rule to be tried
    | [a-z]+(?=n't(?!{letter}))                  # do|n't
    | n't(?!{letter})
    | '(?:s|re|ve|ll|d|m)(?!{letter})            # it|'s
    | [a-z](?:\+\+|\#|\+|-$)(?!{letter})         # c++, c#, a-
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
# The grammar is compiled twice, because `re` is faster but has no class for combining marks.
_split_simple = re.compile(_GRAMMAR.format(letter="[a-z0-9à-öø-ÿ]", **_CODE_PARTS), re.VERBOSE).findall
_split_unicode = regex.compile(_GRAMMAR.format(letter=r"[\p{L}\p{M}\p{N}]", **_CODE_PARTS), regex.VERBOSE).findall
# What follows such a chunk can change how it is split: "j. k." is one token, and "a-" is one only at the end.
ends_open = re.compile(r"(?<![a-z])[a-z][.-]$").search

# A single letter before or after a full stop is an initial, as in "Ph. D.".
words_around_stops = re.compile(r"\b(\w\w++)(?:\.| \.(?=[ .]))[ .]*+(?=(\w\w+))").findall


def normalise(text: str) -> str:
    """Remove what must not change a vector: case, normal form, typography and extra space.

    Collections store a hash of the result, so it must never change.
    """
    if not _is_simple(text):
        # On so short a text, giving up the GIL costs more than it frees.
        text = _INVISIBLE.sub("", text, concurrent=False)
        text = _MARK_FLOOD.sub(r"\1", text, concurrent=False).translate(_TYPOGRAPHY)
        folded = unicodedata.normalize("NFKC", text).casefold()
        text = unicodedata.normalize("NFKC", folded).translate(_TYPOGRAPHY)
    return " ".join(text.lower().split())


def prepare(text: str) -> str:
    """Normalise a text, and write the digits and number signs of every script as ASCII has them."""
    if _is_simple(text):
        return " ".join(text.lower().split())
    return normalise(_BEFORE_EXPONENT.sub("^", _BEFORE_FRACTION.sub(" ", text))).translate(_ASCII_NUMBERS)


def split_prepared(text: str) -> list[str]:
    """Split what `prepare` gave. The result is empty for a text of nothing but skipped marks."""
    return _split_simple(text) if text.isascii() or _is_simple(text) else _split_unicode(text, concurrent=False)


def split_chunks(texts: Iterable[str]) -> list[list[str]]:
    """Prepare texts, and cut each at its spaces and before a comma that ends a word."""
    prepared = (text.lower() if text.isascii() and text.isprintable() else prepare(text) for text in texts)
    return [text.replace(", ", " , ").split() for text in prepared]


def tokenise(text: str) -> list[str]:
    """Split a text into its words and marks. Only a blank text has none."""
    text = prepare(text)
    return split_prepared(text) or text.split()


def split_on_spaces(text: str) -> list[str]:
    return normalise(text).split()


def is_blank(text: str) -> bool:
    return not normalise(text)
