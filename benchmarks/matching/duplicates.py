"""Precision and recall of `dedupe`, over pairs of rows.

    python -m benchmarks.matching.duplicates LISTS

Each file in LISTS/duplicates has `text` and `key`. Each pair of lists in LISTS is also joined into one.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path

import numpy as np
import typer

from benchmarks.markdown import print_table
from benchmarks.matching import command
from training.matching.lists import read_labelled, read_tasks

SETTINGS = {
    "The default": [],
    "`--min-confidence 0.9`": ["--min-confidence", "0.9"],
    "`--method cosine`": ["--method", "cosine"],
}
_JOINED_FAMILIES = ("names", "products", "restaurants")  # in the others, a query is not its entry's duplicate


def main(lists: Path) -> None:
    columns = {path.stem: [read_labelled(path, "key")] for path in sorted(lists.glob("duplicates/*.csv"))}
    for task in read_tasks(lists):
        if task.family in _JOINED_FAMILIES:
            rows = [*task.reference, *((text, min(keys)) for text, keys in task.queries)]
            columns.setdefault(task.family, []).append(rows)
    cells = ([name, *(_cell(files, flags) for files in columns.values())] for name, flags in SETTINGS.items())
    print_table(["Precision / recall", *columns], cells)


def _cell(files: Sequence[Sequence[tuple[str, str]]], flags: Sequence[str]) -> str:
    counts = []
    for rows in files:
        texts, keys = zip(*rows, strict=True)
        groups = command.dedupe(texts, *flags)
        counts.append([_pairs(zip(groups, keys, strict=True)), _pairs(groups), _pairs(keys)])
    right, found, true = np.sum(counts, axis=0)
    return f"{100 * right / max(found, 1):.1f} / {100 * right / true:.1f}"


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(size * (size - 1) // 2 for size in Counter(labels).values())


if __name__ == "__main__":
    typer.run(main)
