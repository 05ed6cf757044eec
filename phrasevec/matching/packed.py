"""A table of strings in one buffer.

It takes a third of the memory of Python's strings, and a forked worker can read it without copying it: even reading
an object writes to its count of references.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Ints, offsets_of


class PackedTable(NamedTuple):
    """All the rows are equally long, and no string holds a line break."""

    buffer: bytes
    offsets: Ints

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]]) -> "PackedTable":
        packed = ["\n".join(row).encode() for row in rows]
        return cls(b"".join(packed), offsets_of(list(map(len, packed))))

    @classmethod
    def concatenate(cls, parts: Sequence["PackedTable"]) -> "PackedTable":
        lengths = np.concatenate([np.diff(part.offsets) for part in parts])
        return cls(b"".join([part.buffer for part in parts]), offsets_of(lengths))

    def take(self, rows: Ints) -> np.ndarray:
        """Unpack at least one row, as a table of objects."""
        spans = map(slice, self.offsets[rows].tolist(), self.offsets[rows + 1].tolist())
        strings = b"\n".join(map(self.buffer.__getitem__, spans)).decode().split("\n")
        return np.array(strings, object).reshape(len(rows), -1)
