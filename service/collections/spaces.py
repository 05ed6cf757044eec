"""What is derived from the items: a space is one collection's vectors under one model, in a table of its own.

A search reads a single space, so the vectors of two models cannot meet.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeAlias

from service.arrays import Floats, Ints
from service.collections.database import S, Session
from service.collections.records import Change, Collection, Record
from service.search.index import Hits


class Space(NamedTuple):
    key: int
    fingerprint: str
    revision: int  # how far through the collection's serials it has been composed

    @property
    def table(self) -> str:
        return f"phrasevec_vectors_{self.key}"


class Rows(NamedTuple):
    """Of a space, in the order of their serials."""

    serials: Ints
    forms: Ints
    vectors: Floats  # of unit length


class Search(NamedTuple):
    k: int
    min_score: float | None = None
    exclude_self: bool = False
    facets: Mapping[str, Sequence[int]] = {}  # an item needs one of each key's
    group_by: str | None = None


# Given the queries' unit vectors and forms, the serials of the best `k` items or groups, with all that tie with them.
Finder: TypeAlias = Callable[[Floats, Sequence[int]], list[Hits]]


class Vectors(ABC, Generic[S]):
    """Where spaces are kept and how they are searched: all that differs between the two stores."""

    @abstractmethod
    def create(self, session: S, space: Space) -> None: ...

    @abstractmethod
    def insert(self, session: S, space: Space, records: Sequence[Record], rows: Rows) -> None: ...

    @abstractmethod
    def finder(self, session: S, collection: Collection, space: Space, search: Search) -> Finder | None:
        """None if this process has yet to catch up with what the session sees."""

    @abstractmethod
    def before_commit(self, session: S, space: Space, change: Change, rows: Rows) -> None:
        """`space` is as it was before the change, and its table as it is after."""

    @abstractmethod
    def after_commit(self, collection: Collection, space: Space) -> None: ...

    @abstractmethod
    def forget(self, collection: Collection) -> None: ...

    @abstractmethod
    def fingerprints_in_use(self, session: S) -> set[str]:
        """Of the models that other services on this database are serving."""


def spaces_of(session: Session, collection: Collection) -> dict[str, Space]:
    rows = session.run("SELECT key, fingerprint, revision FROM phrasevec_spaces WHERE collection = ?", collection.key)
    return {space.fingerprint: space for space in map(Space._make, rows)}


def add_space(session: Session, collection: Collection, fingerprint: str) -> Space:
    statement = "INSERT INTO phrasevec_spaces (collection, fingerprint, revision) VALUES (?, ?, ?) RETURNING key"
    [[key]] = session.run(statement, collection.key, fingerprint, collection.serials.start)
    return Space(key, fingerprint, collection.serials.start)


def advance_space(session: Session, space: Space, revision: int) -> Space:
    session.run("UPDATE phrasevec_spaces SET revision = ? WHERE key = ?", revision, space.key)
    return space._replace(revision=revision)


def remove_rows(session: Session, space: Space, serials: Sequence[int]) -> None:
    session.run(f"DELETE FROM {space.table} WHERE serial {session.among}", session.numbers(serials))


def drop_space(session: Session, space: Space) -> None:
    session.run("DELETE FROM phrasevec_spaces WHERE key = ?", space.key)
    session.run(f"DROP TABLE {space.table}")
