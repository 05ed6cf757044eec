"""One way to write each quantity: "½ Litre" is "500 ml". It is part of tokeniser 2."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from phrasevec.text.amounts import SCALES, written_amount
from phrasevec.text.measures import Measure, find_start, measure_at
from phrasevec.text.units import (
    CONTENTS,
    CURRENCIES,
    LENGTHS,
    UNITS,
    are_convertible,
    in_one_unit,
    unit_named,
    written_unit,
)

_MOST_MEASURES = 4
_SIGNS = {"size": " x ", "range": " - ", "ratio": " / ", "": ""}
_match_sign = re.compile(r" ?(?P<size>[x\u00d7*]) ?|(?P<range> ?- ?| to )|(?P<ratio>/| per )").match
_match_rate = re.compile(r"(?: ?/ ?| per | an? (?=hour|hr|day|week|month|year)| (?=hr))(?P<unit>[a-z]+)\b").match
_inside_word = re.compile(r"(?<=[^\W_])[^\W_]").match
_idle_hyphen = re.compile(r"-[^\W_]").match  # the tokeniser skips one inside a word

# Every quantity has one of these tokens, or else one that mixes digits with letters or commas.
TELLING_WORDS = {
    *(word for name in UNITS for word in (name.split()[0], name.replace(" ", ""))),
    *SCALES,
    *("in", "in.", "half", "000", "x", "\u00d7", "*", "/", "\u2044"),
}


class Quantity(NamedTuple):
    start: int
    end: int
    read: str


def find_quantities(text: str) -> Iterator[Quantity]:
    """In a normalised text. Each is a measure, or a few that make a size, a range or a ratio, and then any rates."""
    position = 0
    while start := find_start(text, position):
        if not (first := measure_at(text, start.end())):
            position = start.end() + 1
            continue
        measures, kind = _joined_to(first, text)
        position = measures[-1].end
        if _inside_word(text, position) or (kind != "size" and all(one.is_plain for one in measures)):
            position = first.end
            continue
        read = _written(measures, kind)
        while (rate := _match_rate(text, position)) and (unit := unit_named(rate["unit"])):
            read, position = f"{read} / {written_unit(unit, is_plural=False)}", rate.end()
        position += bool(_idle_hyphen(text, position))
        yield Quantity(start.start(), position, read)


def _joined_to(first: Measure, text: str) -> tuple[list[Measure], str]:
    """It and the measures that follow it with one kind of sign between them, and that kind, if there are any."""
    measures, kind = [first], ""
    while len(measures) < _MOST_MEASURES and (sign := _match_sign(text, measures[-1].end)):
        is_price_range = first.unit in CURRENCIES and sign.lastgroup == "range"
        following = measure_at(text, sign.end(), after_price=is_price_range)
        if not following or kind not in ("", sign.lastgroup) or not _goes_on(measures[-1], sign, following):
            break
        measures.append(following)
        kind = sign.lastgroup or ""
    return measures, kind


def _goes_on(last: Measure, sign: re.Match[str], following: Measure) -> bool:
    if following.unit_is_first:
        return following.unit == last.unit  # not "Band 5 - £28k"
    if sign["size"]:
        return bool(last.unit) or sign.string[last.end - 1].isdigit()  # not "Xbox One X 1TB"
    return bool(following.unit) or not last.unit or (last.unit in CURRENCIES and bool(sign["range"]))  # not "5W-30"


def _written(measures: list[Measure], kind: str) -> str:
    amounts, units = _filled_in(measures, kind)
    if kind != "ratio" and are_convertible(units):
        return _with_unit(amounts, units, kind)
    each = [_with_unit([amount], [unit], kind) for amount, unit in zip(amounts, units, strict=True)]
    if kind == "size" and len(units) == 2 and "" in units and not set(units).isdisjoint(CONTENTS):
        count = units.index("")  # "6 x 330 ml" and "330 ml x 6" are both "330 ml 6 pack"
        return f"{each[1 - count]} {each[count]} pack"
    return _SIGNS[kind].join(each)


def _filled_in(measures: list[Measure], kind: str) -> tuple[list[Decimal], list[str]]:
    """A scale or a unit that is written once holds for all: "£30-35k", "9 x 13 inch"."""
    first, last = measures[0], measures[-1]
    shares_scale = kind == "range" and first.scale == 1 and first.amount < last.amount
    shared = first.unit if kind == "range" and first.unit in CURRENCIES else last.unit
    shares_unit = kind != "size" or shared in LENGTHS
    amounts = [one.amount * (last.scale if shares_scale else one.scale) for one in measures]
    return amounts, [one.unit or (shared if shares_unit else "") for one in measures]


def _with_unit(amounts: list[Decimal], units: list[str], kind: str) -> str:
    amounts, unit = in_one_unit(amounts, units)
    numbers = _SIGNS[kind].join(map(written_amount, amounts))
    return f"{unit} {numbers}" if unit in CURRENCIES else f"{numbers} {written_unit(unit, numbers != '1')}".strip()
