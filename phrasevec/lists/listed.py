"""A caller's list in memory: its cells, and its rows as the matcher searches them."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from phrasevec.arrays import numbered
from phrasevec.errors import InputError
from phrasevec.lists.encoder import Encoder, Selection
from phrasevec.lists.row_finder import RowFinder
from phrasevec.lists.rows import Names, Rows
from phrasevec.matching.matcher import Matcher
from phrasevec.matching.records import Records, text_of
from phrasevec.matching.reference import ListReference
from phrasevec.tables.column_choice import idle_columns


class Listed:
    """A *position* counts all the caller's rows. A *row* of the reference counts only those that have a phrase."""

    def __init__(
        self,
        encoder: Encoder,
        matcher: Matcher,
        rows: Rows,
        columns: Names = None,
        block_by: Names = None,
        group_by: str | None = None,
        *,
        keeps_gaps: bool = True,
    ) -> None:
        self.encoder, self.matcher = encoder, matcher
        blocks, groups = rows.find(block_by, "block_by"), rows.find(group_by, "group_by")
        if len(groups) > 1:
            raise InputError("give one column", param="group_by")
        if columns is not None and not rows.find(columns, "columns"):
            raise InputError("name at least one column", param="columns")
        rows, self.cells = rows.in_memory()
        others = [i for i in range(len(rows.names)) if i not in blocks + groups] or list(range(len(rows.names)))
        self.left_out = idle_columns(rows.names, self.cells, others) if columns is None else {}
        self.selection = Selection(
            rows.find(columns, "columns") or [i for i in others if i not in self.left_out], blocks
        )
        self.positions, self._records = encoder.whole(rows, self.selection, keeps_gaps=keeps_gaps)
        self.source = Rows(rows.argument, rows.names, (), rows.count, rows.is_list)
        self._group = groups[0] if groups else None
        # A row with no value is a group of its own.
        self.groups = numbered(cells[groups[0]] or i for i, cells in enumerate(self.cells)) if groups else None

    def __getstate__(self) -> dict[str, Any]:
        """Hashes hold in one process only, so all that rests on them is made again from the cells and the vectors."""
        state = {name: value for name, value in vars(self).items() if name not in ("reference", "joined", "finder")}
        return state | {"_records": self._records.vectors}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        filled = [self.cells[position] for position in self.positions.tolist()]
        fields, blocks = list(map(self.selection.fields, filled)), list(map(self.selection.block, filled))
        self._records = Records.of(fields, state["_records"], blocks)

    @cached_property
    def reference(self) -> ListReference:
        return self._reference(self._records)

    @cached_property
    def joined(self) -> ListReference:
        """The rows as single texts, for queries that have another number of columns."""
        return self.reference if len(self.selection.columns) == 1 else self._reference(self._records.joined())

    @cached_property
    def finder(self) -> RowFinder:
        return RowFinder(self.source, self.cells, self.selection, self.positions.tolist(), self._group)

    def selection_for(self, queries: Rows, columns: Names = None, block_by: Names = None) -> Selection:
        """Find the queries' columns, which have this list's names unless others are given."""
        blocks = queries.find(self.names_of(self.selection.blocks) if block_by is None else block_by, "block_by")
        if len(blocks) != len(self.selection.blocks):
            raise InputError("give one column of the queries for each that the list is blocked by", param="block_by")
        others = [i for i in range(len(queries.names)) if i not in blocks]
        own, theirs = self.names_of(self.selection.columns), {queries.names[i] for i in others}
        if columns is not None:
            return Selection(queries.find(columns, "columns"), blocks)
        if len(others) == 1 and (queries.is_list or len(own) == 1):
            return Selection(others, blocks)
        if self.source.is_list:
            raise InputError("this is a table; give one of its columns, or name them in `columns`", param="queries")
        if theirs and theirs < set(own):  # a dict may leave out what it does not know
            return Selection([queries.names.index(name) if name in theirs else -1 for name in own], blocks)
        return Selection(queries.find(own, "columns"), blocks)

    def names_of(self, columns: Sequence[int]) -> list[str]:
        return [self.source.names[i] for i in columns]

    def text(self, position: int) -> str:
        return text_of(self.selection.fields(self.cells[position]))

    def _reference(self, records: Records) -> ListReference:
        progress = self.encoder.progress
        if self.groups is not None:
            return ListReference(self.matcher, records, self.groups[self.positions], progress=progress)
        others = Selection(
            [i for i in range(len(self.source.names)) if i not in (*self.selection.columns, *self.selection.blocks)]
        )
        rows = (self.cells[position] for position in self.positions.tolist())
        answers = numbered(map(others.fields, rows)) if others.columns else np.zeros(len(records), np.int64)
        return ListReference(self.matcher, records, answers=answers, progress=progress)
