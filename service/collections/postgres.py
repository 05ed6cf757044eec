"""The shared database: PostgreSQL with pgvector."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from typing import Any

import psycopg
from pgvector.psycopg import register_vector
from psycopg.conninfo import conninfo_to_dict

from service.collections.database import SCHEMA_VERSION, Database, Session, check_version
from service.collections.errors import DiskFullError, StoreError, UnavailableError

LOCKS = 0x70766563  # the first half of every advisory lock's key

_OLDEST_PGVECTOR = (0, 8)  # the first to keep scanning an index until a filter is satisfied
# The URL overrules these. They make a server that has vanished an error within seconds.
_DEFAULTS = {"connect_timeout": 3, "keepalives_idle": 10, "keepalives_interval": 2, "tcp_user_timeout": 20_000}
_SESSION_SETTINGS = (
    "SET idle_in_transaction_session_timeout = '5min'",  # a frozen replica must not keep a collection locked
    "SET jit = off",  # it takes longer than a search does
    "SET client_min_messages = warning",
)


class PostgresSession(Session):
    among = "= ANY (?::bigint[])"
    join_text = "string_agg"
    for_update = "FOR UPDATE"

    def __init__(self, parameters: Mapping[str, Any]) -> None:
        # Nothing is prepared: the best plan for a search depends on its filter.
        with _explaining():
            self._connection = psycopg.connect(**parameters, autocommit=True, prepare_threshold=None)

    def run(self, statement: str, *parameters: object) -> list[Any]:
        with _explaining():
            cursor = self._connection.execute(statement.replace("?", "%s"), parameters or None)
            return cursor.fetchall() if cursor.rownumber is not None else []

    def numbers(self, values: Sequence[int]) -> str:
        return f"{{{','.join(map(str, values))}}}"

    def insert(self, table: str, types: Mapping[str, str], rows: Iterable[Sequence[object]]) -> None:
        statement = f"COPY {table} ({','.join(types)}) FROM STDIN (FORMAT binary)"
        with _explaining(), self._connection.cursor().copy(statement) as copy:
            copy.set_types(list(types.values()))
            for row in rows:
                copy.write_row(row)

    def lock_catalogue(self) -> None:
        self.run(f"SELECT pg_advisory_xact_lock({LOCKS}, 0)")

    def learn_vectors(self) -> None:
        with _explaining():
            register_vector(self._connection)

    def close(self) -> None:
        self._connection.close()


class Postgres(Database[PostgresSession]):
    def __init__(self, url: str, *, owner: bool, client: str = "phrasevec") -> None:
        """It connects when first used, and an owner then creates the tables if there are none."""
        super().__init__()
        self._owner = owner
        try:
            self._parameters = _DEFAULTS | conninfo_to_dict(url, application_name=client, client_encoding="utf8")
        except psycopg.ProgrammingError:
            # libpq's own message would quote the password.
            raise StoreError(
                "the database URL is malformed; write postgresql://USER:PASSWORD@HOST:PORT/DATABASE, percent-encoded"
            ) from None

    def reading(self) -> AbstractContextManager[PostgresSession]:
        return self._transaction("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def writing(self) -> AbstractContextManager[PostgresSession]:
        return self._transaction("BEGIN ISOLATION LEVEL READ COMMITTED")

    def outside_transaction(self) -> AbstractContextManager[PostgresSession]:
        return closing(self._connect())

    def _connect(self) -> PostgresSession:
        session = PostgresSession(self._parameters)
        try:
            session.run(";".join(_SESSION_SETTINGS))
            if not _has_schema(session):
                if not self._owner:
                    raise StoreError("the database has no phrasevec tables; name the one that the service uses")
                _create_schema(session)
            check_version(session.run("SELECT version FROM phrasevec_schema")[0][0], "the database")
            session.learn_vectors()
        except BaseException:
            session.close()
            raise
        return session


def _has_schema(session: PostgresSession) -> bool:
    return bool(session.run("SELECT FROM pg_class WHERE relname = 'phrasevec_schema' AND pg_table_is_visible(oid)"))


def _create_schema(session: PostgresSession) -> None:
    session.run("BEGIN ISOLATION LEVEL READ COMMITTED")
    session.lock_catalogue()  # replicas often start together
    if not _has_schema(session):
        _require_pgvector(session)
        session.create_schema(key="integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY", serial="bigint")
        session.run(f"CREATE TABLE phrasevec_schema AS SELECT {SCHEMA_VERSION} AS version")
    session.run("COMMIT")


def _require_pgvector(session: PostgresSession) -> None:
    remedy = "install pgvector 0.8 or later, and run CREATE EXTENSION vector in this database as a superuser"
    try:
        session.run("CREATE EXTENSION IF NOT EXISTS vector")
    except StoreError as error:
        raise StoreError(f"{error}; {remedy}") from error
    [[version]] = session.run("SELECT extversion FROM pg_extension WHERE extname = 'vector'")
    if tuple(map(int, version.split(".")[:2])) < _OLDEST_PGVECTOR:
        raise StoreError(f"the database has pgvector {version}; upgrade it to 0.8 or later")


@contextmanager
def _explaining() -> Iterator[None]:
    try:
        yield
    except psycopg.Error as error:
        # Only the first line: the rest can quote a row.
        message = "PostgreSQL: " + str(error).partition("\n")[0]
        if isinstance(error, psycopg.errors.DiskFull):
            raise DiskFullError(message) from error
        # A table of vectors can be dropped under a search, and a standby refuses writes until it is promoted.
        passing = psycopg.OperationalError | psycopg.errors.UndefinedTable | psycopg.errors.ReadOnlySqlTransaction
        raise (UnavailableError if isinstance(error, passing) else StoreError)(message) from error
