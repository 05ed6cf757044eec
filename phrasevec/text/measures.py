"""Finding one measure in a normalised text: a price, or an amount with any unit. It is part of tokeniser 2."""

import re
from decimal import Decimal
from typing import NamedTuple

from phrasevec.text.amounts import AMOUNT, NUMBER_WORDS, SCALES, SHORT_SCALES, amount_of
from phrasevec.text.units import CURRENCIES, UNITS, name_pattern, unit_named

_ALNUM = r"[^\W_]"
_CURRENCY_BEFORE = rf"[{''.join(CURRENCIES)}]|(?:usd|eur|gbp|inr|jpy)(?![a-z])"
_CURRENCY_AFTER = name_pattern(name for name, unit in UNITS.items() if unit in CURRENCIES)
_UNIT = name_pattern(name for name, unit in UNITS.items() if unit not in CURRENCIES)
_SCALE, _SHORT_SCALE = "|".join(SCALES), "|".join(SHORT_SCALES)
_END = rf"""
    (?: (?!{_ALNUM})
      | (?<!{_ALNUM}) (?<!'(?=s))   # after a sign, as in 6'8", but not in 50's
      | (?=x[ ]?\.?[0-9])           # 48mmx50m
    ) (?![.,][0-9])
    (?<![ ][a-z](?=[-&'][a-z]))     # not 2020 G-Wagon
"""
_match_price = re.compile(
    rf"""
    (?: (?P<before>{_CURRENCY_BEFORE}) [ ]? )?
    (?:{AMOUNT})
    (?P<scale> [ -]?(?:{_SCALE}) | {_SHORT_SCALE} )?
    (?: [ -]? (?P<after>{_CURRENCY_AFTER}) (?!\.?[0-9]) )?    # in "iPhone 15 $799", the sign is not 15's
    {_END}""",
    re.VERBOSE,
).match
_match_measure = re.compile(
    rf"""
    (?:{AMOUNT})
    (?P<scale> [ -]?(?:{_SCALE}) | k(?=[ ]?(?:mi|km|btu|rpm|dpi|sq|ohm|ω)) )?    # 45k miles, but not 4K HP
    (?: [ -]?? (?P<after> {_UNIT}
        | (?<=[0-9-]) in (?!-)                                  # 27in, but not 2-in-1
        | (?<=[0-9][ ]) in (?![ -](?!x[ ]?[0-9]){_ALNUM})       # 2 in x 4 in, but not 1990 in Paris
        ) (?:\.(?![0-9]))?
    )?
    {_END}""",
    re.VERBOSE,
).match
_match_pack = re.compile(r"pack of ([0-9]{1,6})\b(?![.,][0-9])").match
find_start = re.compile(
    rf"""
    (?: (?<=[a-z]{{5}})-                                          # pepsi-500ml: too long a word to begin a code
      | (?<!{_ALNUM}) (?<!{_ALNUM}-) (?<![0-9][.,:]) (?<!\#)      # not inside a code or a number
    ) (?= [0-9] | (?<![^ (])\.[0-9] | {_CURRENCY_BEFORE} | pack | (?:a[ ])?(?:{"|".join(sorted(NUMBER_WORDS))}) )""",
    re.VERBOSE,
).search


class Measure(NamedTuple):
    amount: Decimal
    unit: str  # or empty
    end: int
    scale: int = 1
    is_plain: bool = False  # only a number, which needs no other reading
    unit_is_first: bool = False


def measure_at(text: str, position: int, after_price: bool = False) -> Measure | None:
    """After a price, the "m" of "$5-10m" is millions."""
    if pack := _match_pack(text, position):
        return Measure(Decimal(pack[1]), "pack", pack.end(), unit_is_first=True)
    if (price := _match_price(text, position)) and (price["before"] or price["after"] or after_price):
        return _measure(price, price["before"] or price["after"] or "")._replace(unit_is_first=bool(price["before"]))
    if not (found := _match_measure(text, position)):
        return None
    return None if _is_no_unit(found) else _measure(found, found["after"] or "")


def _measure(found: re.Match[str], unit_name: str) -> Measure:
    unit, scale = "inch" if unit_name == "in" else unit_named(unit_name), (found["scale"] or "").strip(" -")
    is_plain = not (unit or scale or found["whole"] or found["grouped"] or found["half"])
    return Measure(amount_of(found), unit, found.end(), SCALES.get(scale) or SHORT_SCALES.get(scale, 1), is_plain)


def _is_no_unit(found: re.Match[str]) -> bool:
    """A mark may close a quotation, and the "h" of "12700H" ends a model's name."""
    if found["after"] in ('"', "'"):
        before = found.string.rfind(found["after"], 0, found.start("after"))
        return before == 0 or (before > 0 and found.string[before - 1] in " (")
    return found["after"] == "h" and amount_of(found) >= 100
