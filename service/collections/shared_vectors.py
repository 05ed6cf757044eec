"""Spaces for the shared store: tables of pgvector rows, with an HNSW index once they are large."""

import logging
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from service.collections.errors import StoreError
from service.collections.items import facet, hash64
from service.collections.postgres import LOCKS, Postgres, PostgresSession
from service.collections.records import Change, Collection, Record
from service.collections.shared_search import Query, filter_sql
from service.collections.spaces import Finder, Rows, Search, Space, VectorStorage

log = logging.getLogger("phrasevec")

CLIENT_PREFIX = "phrasevec model "  # a replica's connections are named after its model

_TYPES = {"serial": "bigint", "form": "bigint", "keys": "bigint[]", "facets": "bigint[]", "embedding": "vector"}
_MOST_INDEXED_DIMENSIONS = 4000  # pgvector's limit
_MOST_BREADTH = 1000  # likewise
_SPARE_ROWS = 10
_ROWS_A_GROUP = (4, 40)


class SharedVectors(VectorStorage[PostgresSession]):
    def __init__(self, database: Postgres, dim: int, index_from: int, breadth: int) -> None:
        self._database = database
        self._dim = dim
        self._index_from = index_from
        self._breadth = breadth
        self._indexed: set[int] = set()

    def create(self, session: PostgresSession, space: Space) -> None:
        table = space.table
        session.run(
            f"CREATE TABLE {table} (serial bigint PRIMARY KEY, form bigint NOT NULL, keys bigint[] NOT NULL,"
            f" facets bigint[] NOT NULL, embedding vector({self._dim}) NOT NULL)"
        )
        session.run(f"ALTER TABLE {table} ALTER embedding SET STORAGE MAIN")
        session.run(f"CREATE INDEX ON {table} (form)")
        session.run(f"CREATE INDEX ON {table} USING gin (facets) WITH (gin_pending_list_limit = 256)")

    def insert(self, session: PostgresSession, space: Space, records: Sequence[Record], rows: Rows) -> None:
        metadata = [record.item["metadata"] for record in records]
        keys = ([hash64(key) for key in entries] for entries in metadata)
        facets = ([facet(*entry) for entry in entries.items()] for entries in metadata)
        fields = rows.serials.tolist(), rows.forms.tolist(), keys, facets, rows.vectors
        session.insert(space.table, _TYPES, zip(*fields, strict=True))

    def finders(self, session: PostgresSession, collection: Collection, space: Space) -> Callable[[Search], Finder]:
        return partial(self._finder, session, collection, space)

    def _finder(self, session: PostgresSession, collection: Collection, space: Space, search: Search) -> Finder:
        depths: list[int] = []
        if self._is_large(collection) and self._has_index(session, space):
            factors = (1,) if search.group_by is None else _ROWS_A_GROUP
            depths = [factor * search.k + _SPARE_ROWS for factor in factors]
            breadth = min(max(self._breadth, depths[0]), _MOST_BREADTH)
            session.run(f"SET LOCAL hnsw.ef_search = {breadth}; SET LOCAL hnsw.iterative_scan = relaxed_order")
        query = Query(session, space.table, self._dim, search)
        return lambda vectors, forms: [query.find(*one, depths) for one in zip(vectors, forms, strict=True)]

    def matching(self, session: PostgresSession, space: Space, facets: Mapping[str, Sequence[int]]) -> list[int]:
        rows = session.run(f"SELECT serial FROM {space.table} WHERE true{filter_sql(session, facets)}")
        return [serial for (serial,) in rows]

    def any_with_key(self, session: PostgresSession, space: Space, key: str, after: int) -> int | None:
        statement = f"SELECT serial FROM {space.table} WHERE serial > ? AND ?::bigint = ANY (keys) LIMIT 1"
        return next((serial for (serial,) in session.run(statement, after, hash64(key))), None)

    def before_commit(self, session: PostgresSession, space: Space, change: Change, rows: Rows) -> None:
        """Nothing is held outside the database."""

    def after_commit(self, collection: Collection, space: Space) -> None:
        if self._is_large(collection) and space.key not in self._indexed:
            try:
                self._build_index(space)
            except StoreError as error:
                log.warning("Collection %s is searched without an index for now: %s", collection.name, error)

    def forget(self, collection: Collection) -> None:
        """Nothing is held outside the database."""

    def fingerprints_in_use(self, session: PostgresSession) -> set[str]:
        names = session.run("SELECT application_name FROM pg_stat_activity WHERE datname = current_database()")
        return {name.removeprefix(CLIENT_PREFIX) for (name,) in names if name and name.startswith(CLIENT_PREFIX)}

    def _is_large(self, collection: Collection) -> bool:
        return collection.size >= self._index_from and self._dim <= _MOST_INDEXED_DIMENSIONS

    def _has_index(self, session: PostgresSession, space: Space) -> bool:
        statement = "SELECT FROM pg_index WHERE indexrelid = to_regclass(?) AND indisvalid"
        return bool(session.run(statement, f"{space.table}_hnsw"))

    def _build_index(self, space: Space) -> None:
        """One replica builds it, while all go on writing. It is of halves: half the size, and scores come from rows."""
        with self._database.outside_transaction() as session:
            [[is_ours]] = session.run(f"SELECT pg_try_advisory_lock({LOCKS}, {space.key})")
            if not is_ours:
                return
            if not self._has_index(session, space):
                session.run(f"DROP INDEX CONCURRENTLY IF EXISTS {space.table}_hnsw")  # left by a build that was cut off
                session.run(
                    f"CREATE INDEX CONCURRENTLY {space.table}_hnsw ON {space.table}"
                    f" USING hnsw ((embedding::halfvec({self._dim})) halfvec_ip_ops)"
                )
                session.run(f"ANALYZE {space.table}")
            self._indexed.add(space.key)
