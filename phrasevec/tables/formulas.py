"""Keeping a spreadsheet from running a cell of a CSV file."""

import regex

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
# With no operator and no name in it, it can only be an amount or a telephone number.
_SIGNED_NUMBER = regex.compile(r"[+-][0-9\p{Zs}.,'’%()\p{Sc}]*((?<=[0-9])[eE][+-]?[0-9]+%?)?")


def escaped(cell: str) -> str:
    """An apostrophe before it makes a formula text."""
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) and not _SIGNED_NUMBER.fullmatch(cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if escaped(cell[1:]) == cell else cell
