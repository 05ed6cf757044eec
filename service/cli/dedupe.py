"""phrasevec dedupe"""

import re
from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Argument, Option

from phrasevec.arrays import Ints, norms
from phrasevec.columns import chunks
from phrasevec.progress import counted, say, track
from phrasevec.search.duplicates import find_groups
from phrasevec.tables.reading import Row
from phrasevec.tables.table import Dialect, Table
from phrasevec.tables.writing import prefixed
from phrasevec.text.tokeniser import is_blank, normalise
from service.cli import options
from service.cli.inputs import read_table
from service.cli.local_model import LocalModel
from service.cli.outputs import check_destination, opened_table, written_score
from service.cli.reference import compose_rows

_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_THOUSANDS = re.compile(r",(?=\d{3}\b)")


class Keep(StrEnum):
    DUPLICATES = "duplicates"
    ALL = "all"
    FIRST = "first"


def dedupe(
    file: Annotated[Path, Argument(help="A table or a .txt list; - is standard input.")],
    out: options.OutTable = None,
    min_score: Annotated[float, options.score_floor("How near a row must be to the first of its group.")] = 0.9,
    keep: Annotated[
        Keep, Option(help="Write the groups of two or more, every row, or only the first row of each group.")
    ] = Keep.DUPLICATES,
    any_numbers: Annotated[bool, Option("--any-numbers", help="Also group rows whose numbers differ.")] = False,
    column: options.Column = None,
    separator: options.Separator = None,
    no_header: options.NoHeader = False,
    folder: options.ModelFolder = None,
    composer: options.Composer = None,
) -> None:
    """Find groups of near-duplicates in a file."""
    check_destination(out, file)
    table = read_table(file, Dialect(separator, not no_header), column)
    model = LocalModel(folder, composer)
    with opened_table(out) as write:
        rows = list(table.rows)
        leaders, scores = _group(table, rows, model, min_score, any_numbers)
        sizes = Counter(leaders)
        numbers = {leader: number for number, leader in enumerate(sizes, 1)}
        match keep:
            case Keep.DUPLICATES:
                shown = sorted((i for i, leader in enumerate(leaders) if sizes[leader] > 1), key=leaders.__getitem__)
            case Keep.ALL:
                shown = list(range(len(rows)))
            case Keep.FIRST:
                shown = list(sizes)
        write([table.columns + prefixed(["group", "group_size", "score"], table.columns, "dedupe_")])
        for some in chunks(shown):
            write([*rows[i].cells, str(numbers[leaders[i]]), str(sizes[leaders[i]]), scores[i]] for i in some)
    groups = sum(size > 1 for size in sizes.values())
    repeats = len(rows) - len(sizes)
    say(f"Found {counted(groups, 'group')} in {counted(len(rows), 'row')}, with {counted(repeats, 'duplicate')}.")


def _group(
    table: Table, rows: list[Row], model: LocalModel, min_score: float, any_numbers: bool
) -> tuple[list[int], list[str]]:
    """Each row's leader and its score. A row with no phrase stands alone."""
    leaders, scores = list(range(len(rows))), [""] * len(rows)
    filled = [i for i, row in enumerate(rows) if not is_blank(row.cells[table.text])]
    vectors = compose_rows(table, [rows[i] for i in filled], model)
    vectors /= norms(vectors)
    kinds = _by_numbers(["" if any_numbers else rows[i].cells[table.text] for i in filled])
    groups = find_groups(vectors, kinds, min_score, lambda every: track(every, "Grouping", len(every)))
    for i, leader, score in zip(filled, groups.leaders, groups.scores, strict=True):
        leaders[i], scores[i] = filled[leader], written_score(score)
    return leaders, scores


def _by_numbers(texts: list[str]) -> Ints:
    """One id for each set of numbers: size 9 is very near to size 10, and is another product."""
    ids: dict[tuple[str, ...], int] = {}
    numbers = (tuple(sorted(_NUMBER.findall(_THOUSANDS.sub("", normalise(text))))) for text in texts)
    return np.array([ids.setdefault(each, len(ids)) for each in numbers], np.int64)
