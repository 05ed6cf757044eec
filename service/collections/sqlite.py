"""The embedded database: one SQLite file in the data folder."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any

import orjson

from service.collections.database import SCHEMA_VERSION, Database, Session, check_version
from service.collections.errors import DiskFullError, StoreError

FILE_NAME = "collections.sqlite3"

_ROWS_A_STATEMENT = 500
_PRAGMAS = ("synchronous = FULL", "secure_delete = FAST", "temp_store = MEMORY", f"journal_size_limit = {2**26}")
# A quota or a limit on file size shows as a failed write.
_OUT_OF_SPACE = {"SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE"}


class SqliteSession(Session):
    """sqlite3 gives up the interpreter lock at each row, and a busy service is slow to give it back.

    So rows travel many to a statement, and many to a result.
    """

    among = "IN (SELECT value FROM json_each(?))"
    join_text = "group_concat"
    for_update = ""  # there is one writer at a time

    def __init__(self, path: Path) -> None:
        self._path = path
        with self._explaining():
            self._connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)

    def run(self, statement: str, *parameters: object) -> list[Any]:
        with self._explaining():
            return self._connection.execute(statement, parameters).fetchall()

    def stream(self, statement: str) -> Iterator[Any]:
        with self._explaining():
            yield from self._connection.execute(statement)

    def numbers(self, values: Sequence[int]) -> str:
        return orjson.dumps(values).decode()

    def insert(self, table: str, types: Mapping[str, str], rows: Iterable[Sequence[object]]) -> None:
        marks, remaining = f"({','.join('?' * len(types))})", iter(rows)
        while some := list(islice(remaining, _ROWS_A_STATEMENT)):
            self.run(f"INSERT INTO {table} ({','.join(types)}) VALUES {','.join([marks] * len(some))}", *chain(*some))

    def lock_catalogue(self) -> None:
        """Every write already holds the whole database."""

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            kind = DiskFullError if getattr(error, "sqlite_errorname", None) in _OUT_OF_SPACE else StoreError
            raise kind(f"{self._path}: {error}") from error


class Sqlite(Database[SqliteSession]):
    def __init__(self, folder: Path, *, owner: bool) -> None:
        """A folder has one owner, who may write. Anybody may read it meanwhile."""
        super().__init__()
        self._path = folder / FILE_NAME
        self._writer = threading.Lock()
        self._claim = _claim(folder) if owner else None
        if not (owner or self._path.is_file()):
            raise StoreError(f"{folder} holds no {FILE_NAME}; name a service's data folder")
        try:
            self._open(owner)
        except StoreError:
            self.close()
            raise

    def reading(self) -> AbstractContextManager[SqliteSession]:
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self) -> Iterator[SqliteSession]:
        with self._writer, self._transaction("BEGIN IMMEDIATE") as session:
            yield session

    def close(self) -> None:
        super().close()
        if self._claim:
            self._claim.close()

    def _connect(self) -> SqliteSession:
        session = SqliteSession(self._path)
        try:
            for pragma in _PRAGMAS:
                session.run(f"PRAGMA {pragma}")
        except StoreError:
            session.close()
            raise
        return session

    def _open(self, owner: bool) -> None:
        self._idle.append(session := self._connect())
        [[version]] = session.run("PRAGMA user_version")
        if version or not owner:
            check_version(version, str(self._path))
            return
        session.run("PRAGMA page_size = 8192")  # smaller pages would waste a quarter of their room on vectors
        session.run("PRAGMA journal_mode = WAL")
        with self.writing() as session:
            session.create_schema(key="integer PRIMARY KEY AUTOINCREMENT", serial="integer")
            session.run(f"PRAGMA user_version = {SCHEMA_VERSION}")


def _claim(folder: Path) -> sqlite3.Connection:
    """SQLite's own file lock works on every system, and ends with the process however that ends."""
    remedy = "give each service a folder of its own with --data-dir or PHRASEVEC_DATA_DIR"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / "lock", timeout=0.5, isolation_level=None, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"cannot write to the data folder {folder}: {cause}; {remedy}") from error
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise StoreError(
                f"the data folder {folder} is in use by another phrasevec; stop that one, or {remedy} "
                "(replicas share collections through --database-url)"
            ) from None
        raise StoreError(f"cannot write to the data folder {folder}: {error}; {remedy}") from error
    return lock
