"""A table to search, held in memory."""

from collections.abc import Sequence

from phrasevec.arrays import Floats, stack_rows
from phrasevec.columns import chunks
from phrasevec.progress import counted, say, track
from phrasevec.search.candidates import Candidates
from phrasevec.tables.reading import Row, TableError, place
from phrasevec.tables.table import Table
from phrasevec.text.tokeniser import is_blank
from service.cli.inputs import entry_of
from service.cli.local_model import LocalModel


def compose_rows(table: Table, rows: Sequence[Row], model: LocalModel) -> Floats:
    parts = chunks(track(rows, "Composing", len(rows)))
    return stack_rows(
        (model.compose(model.read(entry_of(table, row) for row in part)) for part in parts), model.embedder.dim
    )


class Reference(Candidates):
    def __init__(self, table: Table, model: LocalModel, group_by: str | None = None) -> None:
        group = None if group_by is None else table.find(group_by, "--group-by")
        every = list(table.rows)
        self.rows = [row for row in every if not is_blank(row.cells[table.text])]
        if not self.rows:
            raise TableError(table.path, "there are no phrases to search")
        if blanks := len(every) - len(self.rows):
            say(f"{place(table.path)}: left out {counted(blanks, 'row')} with no phrase")
        # A row with no value is a group of its own.
        groups = None if group is None else [row.cells[group] or row.line for row in self.rows]
        super().__init__([row.cells[table.text] for row in self.rows], compose_rows(table, self.rows, model), groups)
