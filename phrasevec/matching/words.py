"""A text as the matcher reads it: letters and digits apart, with no accents or punctuation, and quantities in one unit.

This is not the model's tokeniser. It keeps only what tells one entry of a list from another.
"""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

import regex
from anyascii import anyascii

from phrasevec.text.tokeniser import normalise

MOST_WORDS = 64  # every word is compared with every other, so the rest of a longer text counts as one word

_WORD = r"""
      (?P<number> (?:(?<![^ (:=])-)? (?:[0-9]+(?:[.,][0-9]+)* | (?<![^ ])\.[0-9]+) )
          (?: (?:st|nd|rd|th)\b | [ -]?(?P<unit>{units})\b )?
    | [a-z](?:\+\+|\#|\+|-$)(?!\w)      # c++, c#, a+, a-
    | {letter}+(?:'{letter}+)*
    | & | (?<=\w)\+(?!\w) | [()$£€¥%]
"""
_SCALES: dict[str, dict[str, int | str]] = {
    "ml": {"ml milliliter millilitre": 1, "cl": 10, "dl": 100, "l lt ltr liter litre": 1000},
    "g": {"mg milligram": "0.001", "g gr gram": 1, "kg kilo kilogram": 1000},
    "mm": {"mm millimeter millimetre": 1, "cm centimeter centimetre": 10, "m meter metre": 1000},
    "gb": {"gb gigabyte": 1, "tb terabyte": 1000},
    "oz": {"oz ounce": 1, "lb pound": 16},
}
_UNITS = {
    name: (Decimal(factor), base)
    for base, scales in _SCALES.items()
    for names, factor in scales.items()
    for stem in names.split()
    for name in ([stem, f"{stem}s"] if len(stem) > 1 else [stem])
}
_ascii_words = re.compile(_WORD.format(units="|".join(_UNITS), letter="[a-z]"), re.VERBOSE).finditer
_unicode_words = regex.compile(
    _WORD.format(units="|".join(_UNITS), letter=r"[[\p{L}\p{M}\p{N}\p{So}]--[0-9°©®]]"), regex.VERBOSE | regex.V1
).finditer
# Latin, Greek and Cyrillic. Other scripts would lose too much: many Chinese words have one romanisation.
_ALPHABETIC = re.compile("[\u00c0-\u052f\u1e00-\u1fff]+")
_CODE_OR_FRACTION = re.compile(r"(?<=[^\W\d]|[/\u2044])(?<![0-9 ]x)")  # before a number; 6x1l is neither
_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")
_DECIMAL = re.compile(r"-?[0-9]{0,12}(\.[0-9]{1,12})?")

_ONES = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"]
_ROMAN = {"x" * (value // 10) + _ONES[value % 10]: str(value) for value in range(1, 40)}
_SYMBOLS = {"&": "and", "+": "plus", "%": "percent", "$": "dollar", "£": "pound", "€": "euro", "¥": "yen"} | {
    numeral: value for numeral, value in _ROMAN.items() if len(numeral) > 1
}
# These may be numbers or may be words, so they stay words, which also match their value.
NUMERALS = {numeral: _ROMAN[numeral] for numeral in "ivx"} | {
    word: str(value)
    for words in (
        "one two three four five six seven eight nine ten eleven twelve",
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth",
    )
    for value, word in enumerate(words.split(), 1)
}


class WordList(NamedTuple):
    """It has at least one word."""

    words: list[str]
    written: list[str]  # each as it stands in the normalised text, to show to people
    bracketed: list[bool]

    @property
    def spelling(self) -> str:
        return "".join(self.words)

    def without(self, is_dropped: Sequence[bool]) -> "WordList":
        """Unless that leaves no word."""
        kept = [i for i, dropped in enumerate(is_dropped) if not dropped]
        return WordList._make([values[i] for i in kept] for values in self) if kept else self


def is_number(word: str) -> bool:
    return "0" <= word[-1] <= "9"


def split_words(text: str) -> WordList:
    plain = normalise(text)
    if not plain.isascii():
        plain = _ALPHABETIC.sub(lambda letters: anyascii(letters[0]).lower(), plain)
    found: list[tuple[str, str, bool]] = []
    bracketed = False
    for match in (_ascii_words if plain.isascii() else _unicode_words)(plain):
        written = match[0]
        if match["number"]:
            is_whole = not _CODE_OR_FRACTION.match(plain, match.start())
            found += [(*word, bracketed) for word in _quantity(match["number"], match["unit"], is_whole)]
        elif written in "()":
            bracketed = written == "("
        else:
            found.append((_SYMBOLS.get(written) or written.replace("'", ""), written, bracketed))
    if len(found) > MOST_WORDS:
        words, written_forms, _ = zip(*found[MOST_WORDS - 1 :], strict=True)
        found[MOST_WORDS - 1 :] = [("".join(words), " ".join(written_forms), False)]
    return WordList(*map(list, zip(*found or [(plain or "?", plain, False)], strict=True)))


def _quantity(number: str, unit: str | None, is_whole: bool) -> list[tuple[str, str]]:
    """A number and its unit, each as a word and as written. The end of XB900M or of 1/2 l is not converted."""
    value = number.replace(",", "" if _THOUSANDS.fullmatch(number) else ".")
    is_decimal = _DECIMAL.fullmatch(value)
    if unit and is_decimal and is_whole:
        factor, base = _UNITS[unit]
        return [(f"{(Decimal(value) * factor).normalize():f}", number), (base, unit)]
    if is_decimal:
        value = f"{Decimal(value):f}".removesuffix(".0").removesuffix(".00")  # but 3.10 is not version 3.1
    return [(value, number), (unit, unit)] if unit else [(value, number)]
