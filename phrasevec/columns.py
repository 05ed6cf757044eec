"""A caller's texts, in any iterable, read a chunk at a time so that memory stays bounded."""

from collections.abc import Iterable, Iterator, Mapping, Sized
from itertools import islice
from numbers import Real
from typing import NamedTuple, TypeVar

from phrasevec.errors import InputError
from phrasevec.progress import track

T = TypeVar("T")

ROWS_AT_ONCE = 1024


class Chunk(NamedTuple):
    argument: str
    start: int
    texts: list[str]  # a missing value is an empty text

    def locate(self, position: int) -> str:
        return f"{self.argument}[{self.start + position}]"


def chunks(items: Iterable[T], size: int = ROWS_AT_ONCE) -> Iterator[list[T]]:
    remaining = iter(items)
    while chunk := list(islice(remaining, size)):
        yield chunk


def read_column(values: Iterable[object], argument: str, doing: str, progress: bool | None) -> Iterator[Chunk]:
    """`argument` names the column in errors, and `doing` names the work on the progress bar."""
    if isinstance(values, str):
        values = [values]
    dimensions = len(getattr(values, "shape", [0]))
    if dimensions > 1 or isinstance(values, Mapping):  # these would yield the names of their columns
        raise InputError("this is a table; give one of its columns", param=argument)
    if not dimensions or isinstance(values, bytes) or not isinstance(values, Iterable):
        raise InputError(f"expected a string or an iterable of strings, not {type(values).__name__}", param=argument)
    start = 0
    for some in chunks(track(values, doing, len(values) if isinstance(values, Sized) else None, shown=progress)):
        yield Chunk(argument, start, [_text(value, argument, start + i) for i, value in enumerate(some)])
        start += len(some)


def _text(value: object, argument: str, position: int) -> str:
    if not isinstance(value, str):
        if _is_missing(value):
            return ""
        cause = f"expected a string, not {type(value).__name__}; convert the column to text"
        raise InputError(cause, param=f"{argument}[{position}]")
    try:
        value.encode()
    except UnicodeEncodeError:
        cause = "the text holds a lone surrogate; read its file with the right encoding"
        raise InputError(cause, param=f"{argument}[{position}]") from None
    return str(value)  # numpy's strings are a subclass


def _is_missing(value: object) -> bool:
    """None, NaN, or pandas's NA, which is known by name so that pandas need not be imported."""
    return value is None or (isinstance(value, Real) and value != value) or type(value).__name__ == "NAType"
