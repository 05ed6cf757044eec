"""Entries that hold only at an edge of a phrase, for short forms with several meanings."""

from collections.abc import Iterable

from phrasevec.text.runs import END, START

_BEFORE = (START, ",", "(", "-", "/", ":")
_AFTER = (END, ",", "(", ")", "-", "/", ":", "#")


def opening(written: str, read: str) -> dict[str, str]:
    return {f"{edge} {written}": f"{edge} {read}" for edge in _BEFORE}


def closing(written: str, read: str) -> dict[str, str]:
    return {f"{written} {edge}": f"{read} {edge}" for edge in _AFTER}


def unchanged(runs: Iterable[str]) -> dict[str, str]:
    """The longest run wins, so these keep a shorter entry from applying."""
    return {run: run for run in runs}
