"""Amounts, in digits, fractions or words. It is part of tokeniser 2."""

import re
from decimal import Decimal
from math import gcd

SMALL_NUMBERS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen""".split()  # noqa: SIM905
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
VALUE_OF = {word: value for value, word in enumerate(SMALL_NUMBERS, 1)}
VALUE_OF |= {word: 10 * tens for tens, word in enumerate(TENS, 2)}
_PARTS = {"half": 2, "thirds": 3, "quarter": 4, "quarters": 4}
NUMBER_WORDS = {*VALUE_OF, *_PARTS, "hundred"}
SCALES = {"dozen": 12, "doz": 12, "thousand": 10**3, "million": 10**6, "billion": 10**9}
SHORT_SCALES = {"k": 10**3, "m": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9}

# Only the fractions that people measure in, so that 12/24 V and 5/325 mg are none.
_FRACTION = "|".join(
    f"(?:{'|'.join(str(above) for above in range(1, below) if gcd(above, below) == 1)})[/\u2044]{below}(?![0-9])"
    for below in (2, 3, 4, 5, 6, 8, 10, 16, 32, 64)
)
_GROUPED = r"[1-9][0-9]{0,2}(?:(?:,[0-9]{3}){1,4}(?:\.[0-9]{1,12})?|(?:[ ]000){1,4})(?![0-9])"
_BELOW_100 = rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{'|'.join(SMALL_NUMBERS[:9])}))?|{'|'.join(SMALL_NUMBERS)})\b"
AMOUNT = rf"""
    (?: (?P<grouped> {_GROUPED} )                                                       # 1,200 and 10 000
      | (?: (?P<whole>[0-9]{{1,3}}) (?:[ -]|[ ]and[ ]) )? (?P<fraction> {_FRACTION} )   # 1-1/4
      | (?P<decimal> (?!0[0-9]) [0-9]{{1,12}} (?:[.,][0-9]{{1,12}})? | \.[0-9]{{1,12}} )
      | (?: (?P<parts>a|one|two|three) [ -] )? (?P<part>half|thirds|quarters?) (?:(?:[ ]of)?[ ]an?)? \b
      | (?P<words> (?:a|{_BELOW_100}) [ -]hundred (?:(?:[ ]and)?[ -]{_BELOW_100})? | {_BELOW_100} ) \b
    ) (?P<half> [ ]and[ ]a[ ]half )?
"""

_is_grouped = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?").fullmatch
_LEADING_POINT = re.compile(r"^\.(?=[0-9])")


def plain_number(number: str) -> str:
    """Without commas between thousands, and with a zero before a leading point."""
    return number.replace(",", "") if _is_grouped(number) else _LEADING_POINT.sub("0.", number)


def amount_of(found: re.Match[str]) -> Decimal:
    """The value of a match of `AMOUNT`, which is a verbose pattern."""
    return _number(found) + Decimal("0.5") * bool(found["half"])


def _number(found: re.Match[str]) -> Decimal:
    if found["decimal"]:
        return Decimal(found["decimal"].replace(",", "."))
    if found["grouped"]:
        return Decimal(re.sub("[, ]", "", found["grouped"]))
    if found["fraction"]:
        above, below = re.split("[/\u2044]", found["fraction"])
        return int(found["whole"] or 0) + round(Decimal(above) / int(below), 4)
    if found["part"]:
        return round(Decimal(VALUE_OF.get(found["parts"], 1)) / _PARTS[found["part"]], 4)
    total = 0
    for word in re.split("[ -]", found["words"]):
        total = 100 * max(total, 1) if word == "hundred" else total + VALUE_OF.get(word, 0)
    return Decimal(total)


def written_amount(amount: Decimal) -> str:
    """In digits, or as round millions or billions."""
    for scale in ("billion", "million"):
        if amount >= SCALES[scale] and not 100 * amount % SCALES[scale]:
            return f"{(amount / SCALES[scale]).normalize():f} {scale}"
    return f"{amount.normalize():f}"
