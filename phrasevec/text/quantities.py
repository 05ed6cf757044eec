"""One way to write each number and quantity: "0.5 Litres" is "500 ml". It is part of tokeniser 2."""

import re
from decimal import Decimal

# Each unit's usual symbol, then its other names. One that ends in "/s" may take a plural.
_NAMES = """
    ml mls milliliter/s millilitre/s; cl centiliter/s centilitre/s; dl deciliter/s decilitre/s
    l lt ltr/s liter/s litre/s
    mcg ug μg microgram/s; mg milligram/s; g gr gm/s gram/s gramme/s; kg kgs kilo/s kilogram/s; ton tons tonne/s
    mm millimeter/s millimetre/s; cm centimeter/s centimetre/s; m mtr/s meter/s metre/s; km kms kilometer/s kilometre/s
    oz ounce/s; lb lbs pound/s; gallon gallons gal; quart quarts qt; pint pints; tsp teaspoon/s; tbsp tablespoon/s
    inch inches in in. "; ft foot feet '; yard yards yd/s; mile miles; mph; percent % pct; degree degrees deg °
    kb kilobyte/s; mb megabyte/s; gb gigabyte/s gig/s; tb terabyte/s; mp megapixel/s; mbps; rpm; psi; btu; iu; cc
    w watt/s; kw kilowatt/s; v volt/s; amp amps ampere/s; mah; hp horsepower; hz hertz; mhz megahertz; ghz gigahertz
    second sec/s; minute min/s; hour hr/s; week wk/s; month mo/s mth/s; year yr/s
    pack pk; count ct; piece pc/s; $ dollar/s usd; € euro/s eur; £ gbp
"""
UNITS = {
    form: names.split()[0]
    for names in re.split(r"[;\n]", _NAMES)
    for name in names.split()
    for form in (name.removesuffix("/s"), name.replace("/", ""))
}
# The sizes of the metric units, and for each measure the units to write it in, largest first.
_SIZES = {"l": 1000, "dl": 100, "cl": 10, "ml": 1, "kg": 10**6, "g": 1000, "mg": 1, "m": 1000, "cm": 10, "mm": 1}
_LADDERS = {unit: ladder for ladder in (("l", "ml"), ("kg", "g", "mg"), ("m", "cm", "mm")) for unit in ladder}
_LADDERS |= dict.fromkeys(("cl", "dl"), _LADDERS["l"])

_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?").fullmatch
_LEADING_POINT = re.compile(r"^\.(?=[0-9])")
is_amount = re.compile(r"[0-9]{1,12}([.,][0-9]{1,12})?").fullmatch


def plain_number(number: str) -> str:
    """Without commas between thousands, and with a zero before a leading point."""
    return number.replace(",", "") if _THOUSANDS(number) else _LEADING_POINT.sub("0.", number)


def quantity(amount: str, unit_name: str) -> tuple[str, str]:
    """A metric quantity takes the largest unit in which it is at least 1."""
    value, unit = Decimal(amount.replace(",", ".")), UNITS[unit_name]
    if value and (ladder := _LADDERS.get(unit)):
        size = value * _SIZES[unit]
        unit = next((larger for larger in ladder if size >= _SIZES[larger]), ladder[-1])
        value = size / _SIZES[unit]
    return f"{value.normalize():f}", unit
