"""A caller's rows, whether strings, dicts or a data frame, as cells of text."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Sized
from dataclasses import dataclass, replace
from itertools import chain, islice
from numbers import Real
from typing import Any, Self, TypeAlias

from phrasevec.errors import InputError, excerpt
from phrasevec.tables.rows import as_text, listed
from phrasevec.text.tokeniser import normalise

Names: TypeAlias = str | Sequence[str] | None

TEXT = "text"  # the name of a plain list's one column


def _raise(fault: InputError) -> None:
    raise fault


@dataclass(frozen=True)
class Rows:
    """A missing value is an empty cell. The cells may be a stream, which can be read once."""

    argument: str  # names the rows in errors
    names: Sequence[str]
    cells: Iterable[Sequence[str]]
    count: int | None = None
    is_list: bool = False  # of plain strings
    place: Callable[[int], str] | None = None  # names a row, if not by its position
    on_fault: Callable[[InputError], None] = _raise  # if it returns, the row that is too long counts as empty

    def locate(self, position: int) -> str:
        return self.place(position) if self.place else f"{self.argument}[{position}]"

    def in_memory(self) -> tuple[Self, list[Sequence[str]]]:
        """Keep equal cells as one string, and rows as tuples, which the garbage collector skips."""
        shared: dict[str, str] = {}
        cells: list[Sequence[str]] = [tuple(map(shared.setdefault, row, row)) for row in self.cells]
        return replace(self, cells=cells, count=len(cells)), cells

    def find(self, names: Names, option: str) -> list[int]:
        """Give the positions of the columns that an option names."""
        several = names if isinstance(names, Iterable) and not isinstance(names, str) else [names]
        wanted = [] if names is None else list(map(str, several))
        for name in wanted:
            if name not in self.names and self.count != 0:
                remedy = "give dicts or a data frame" if self.is_list else f"choose from {listed(self.names)}"
                raise InputError(f"there is no column {excerpt(name)} in {self.argument}; {remedy}", param=option)
        return [self.names.index(name) if name in self.names else 0 for name in wanted]


def read_rows(given: Any, argument: str) -> Rows:
    """Take a table, or else one column of strings."""
    if isinstance(given, Rows):
        return given
    if hasattr(given, "columns"):
        frame = as_frame(given, argument)
        return _table(argument, frame.columns, frame.iter_rows(), len(frame))
    if isinstance(given, Mapping):
        raise InputError("this is a table or one row; give a list of dicts, a data frame or a column", param=argument)
    if isinstance(given, str | bytes) or hasattr(given, "shape") or not isinstance(given, Iterable):
        return read_strings(given, argument)
    values = iter(given)
    head = list(islice(values, 1))
    if not (head and isinstance(head[0], Mapping)):
        return replace(
            read_strings(chain(head, values), argument), count=len(given) if isinstance(given, Sized) else None
        )
    records = [*head, *values]
    for i, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise InputError(
                f"expected a dict like the first row, not {type(record).__name__}", param=f"{argument}[{i}]"
            )
    names = list(dict.fromkeys(chain.from_iterable(records)))
    return _table(argument, names, ([record.get(name) for name in names] for record in records), len(records))


def read_strings(values: Any, argument: str) -> Rows:
    """Take one column of strings, from any iterable. A single string counts as a list of one."""
    values = [values] if isinstance(values, str) else values
    dimensions = len(getattr(values, "shape", [0]))
    if dimensions > 1 or isinstance(values, Mapping):  # these would yield the names of their columns
        raise InputError("this is a table; give one of its columns", param=argument)
    if not dimensions or isinstance(values, bytes) or not isinstance(values, Iterable):
        raise InputError(f"expected a string or an iterable of strings, not {type(values).__name__}", param=argument)
    cells = ((_string(value, argument, i),) for i, value in enumerate(values))
    return Rows(argument, [TEXT], cells, len(values) if isinstance(values, Sized) else None, is_list=True)


def as_frame(given: Any, argument: str) -> Any:
    """Wrap a pandas or polars frame, so that both can be used alike."""
    import narwhals  # slow to import

    try:
        return narwhals.from_native(given, eager_only=True)
    except (TypeError, ValueError) as error:
        raise InputError(f"expected a pandas or polars frame in memory: {error}", param=argument) from None


def prefixed(
    names: Sequence[str], beside: Sequence[str], prefix: str, fold: Callable[[str], str] = normalise
) -> list[str]:
    """Put `prefix` before each name that clashes with one in `beside`, once both are folded."""
    clashing = set(map(fold, beside))
    taken = clashing | set(map(fold, names))
    result = []
    for name in names:
        if fold(name) in clashing:
            while fold(name) in taken:
                name = prefix + name
            taken.add(fold(name))
        result.append(name)
    return result


def _table(argument: str, names: Iterable[object], rows: Iterable[Iterable[object]], count: int) -> Rows:
    cells = (
        [
            _string(value if isinstance(value, str) or _is_missing(value) else as_text(value), argument, i)
            for value in row
        ]
        for i, row in enumerate(rows)
    )
    return Rows(argument, list(map(str, names)), cells, count)


def _string(value: object, argument: str, position: int) -> str:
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
    """Tell None, NaN, and pandas's NA and NaT, which are known by name so that pandas need not be imported."""
    return (
        value is None or (isinstance(value, Real) and value != value) or type(value).__name__ in ("NAType", "NaTType")
    )
