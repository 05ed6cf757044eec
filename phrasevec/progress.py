"""Notes and progress bars, on standard error so that pipes carry only results."""

import sys
from collections.abc import Iterable, Iterator
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

_QUIET_SECONDS = 1  # quick work gets no bar


def say(message: str) -> None:
    tqdm.write(message, file=sys.stderr)


def track(items: Iterable[T], name: str, total: int | None = None, *, shown: bool | None = None) -> Iterator[T]:
    """By default the bar is drawn where a person would see it: on a terminal or in a notebook."""
    if shown is None:
        shown = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
    if not shown:
        return iter(items)
    return iter(tqdm(items, name, total, leave=False, delay=_QUIET_SECONDS, file=sys.stderr, dynamic_ncols=True))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
