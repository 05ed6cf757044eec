"""phrasevec match"""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from phrasevec.columns import chunks
from phrasevec.errors import UserError
from phrasevec.progress import counted, say
from phrasevec.search.index import Hits
from phrasevec.tables.reading import STANDARD_INPUT
from phrasevec.tables.table import Dialect
from phrasevec.tables.writing import prefixed
from phrasevec.text.tokeniser import is_blank
from service.cli import options
from service.cli.inputs import entry_of, read_table, tracked_rows
from service.cli.local_model import LocalModel
from service.cli.outputs import check_destination, opened_table, written_score
from service.cli.reference import Reference

_PREFIX = "match_"


def match(
    queries: Annotated[Path, Argument(help="A table or a .txt list; - is standard input.")],
    against: Annotated[Path, Option(help="The table or list to find matches in.")],
    out: options.OutTable = None,
    k: options.K = 1,
    min_score: Annotated[float | None, options.score_floor("Leave a query unmatched below this score.")] = None,
    group_by: Annotated[
        str | None, Option(help="A column of --against: keep only the best row for each of its values.")
    ] = None,
    exclude_self: options.ExcludeSelf = False,
    column: options.Column = None,
    against_column: options.AgainstColumn = None,
    separator: options.Separator = None,
    no_header: options.NoHeader = False,
    folder: options.ModelFolder = None,
    composer: options.Composer = None,
) -> None:
    """Find each row's best matches in another file, with the score and the margin to the runner-up."""
    if queries == against == STANDARD_INPUT:
        raise UserError("only one of the queries and --against can be standard input")
    check_destination(out, queries, against)
    dialect = Dialect(separator, not no_header)
    left = read_table(queries, dialect, column)
    right = read_table(against, dialect, against_column, "--against-column", likely=column)
    model = LocalModel(folder, composer)
    model.check_k(k)

    figures = prefixed(["score", "margin", *["rank"] * (k > 1)], left.columns, _PREFIX)
    added = [*prefixed(right.columns, left.columns + figures, _PREFIX), *figures]
    rows = matched = blank = 0
    with opened_table(out) as write:
        reference = Reference(right, model, group_by)
        write([left.columns + added])
        for some in chunks(tracked_rows(left, "Matching", out), max(1, 1024 // k)):
            asked = {row.line: entry_of(left, row) for row in some if not is_blank(row.cells[left.text])}
            texts, vectors = [entry.text for entry in asked.values()], model.compose(model.read(asked.values()))
            found = reference.nearest(texts, vectors, k + 1, exclude_self=exclude_self)
            matches = {
                line: list(_matches(reference, hits, k, min_score)) for line, hits in zip(asked, found, strict=True)
            }
            write(row.cells + cells for row in some for cells in matches.get(row.line) or [[""] * len(added)])
            rows += len(some)
            matched += sum(map(bool, matches.values()))
            blank += len(some) - len(asked)
    say(f"Matched {matched:,} of {counted(rows, 'row')}" + (f"; {blank:,} had no phrase." if blank else "."))


def _matches(reference: Reference, hits: Hits, k: int, min_score: float | None) -> Iterator[list[str]]:
    """The margin is to the next best, whether or not that one clears the floor."""
    scores = hits.scores.tolist()
    for i, row in enumerate(hits.at_least(min_score).rows[:k]):
        margin = written_score(scores[i] - scores[i + 1]) if i + 1 < len(scores) else ""
        yield [*reference.rows[row].cells, written_score(scores[i]), margin, *[str(i + 1)] * (k > 1)]
