"""A file that keeps some of the disk back, so that items can still be deleted once it is full.

SQLite appends each write to a log, and later moves it into the database, which needs as much room again. If that
room is gone, the log can never be emptied, and not even a deletion fits in it.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from service.collections.errors import DiskFullError

_MEGABYTE = 2**20
_LEAST, _MOST = 2 * _MEGABYTE, 64 * _MEGABYTE
_ITEMS_SHARE = 4  # deleting items rewrites at most this part of the file; the rest is vectors, which are only unlinked


class SpareRoom:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._size = 0  # of the database

    def keep(self, size: int, growth: int = 0) -> None:
        """Enough for the database's file to grow to this `size`, by `growth` bytes, and then for a deletion."""
        self._size, wanted = size, min(growth + _LEAST + size // _ITEMS_SHARE, _MOST)
        try:
            with self._path.open("ab") as file:
                while file.tell() < wanted:
                    file.write(os.urandom(_MEGABYTE))  # a file system that compresses would keep no room for zeros
        except OSError as error:
            raise DiskFullError(f"{self._path}: {error.strerror}") from error

    @contextmanager
    def released(self) -> Iterator[None]:
        self._path.unlink(missing_ok=True)
        try:
            yield
        finally:
            with suppress(DiskFullError):
                self.keep(self._size)
