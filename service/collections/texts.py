"""Collections' texts, indexed by spelling in this process when they are first matched against. Nothing is stored."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Bools, Ints
from phrasevec.errors import over_limit
from phrasevec.matching.grams import Frequencies
from phrasevec.matching.texts import TextIndex
from service.collections import records
from service.collections.database import Session
from service.collections.items import facet, hash64
from service.collections.records import Collection, Record

_READ_AT_ONCE = 8192
_CHANGED_SHARE = 0.05  # once this much of a collection has changed, its index is made anew


class Part:
    """Some items, in the order of their ids, which is the order that breaks ties."""

    def __init__(self, listed: Iterable[Record]) -> None:
        key_hash = cache(hash64)
        items = sorted(
            (
                item["id"],
                serial,
                item["text"],
                [(key_hash(key), facet(key, value)) for key, value in item["metadata"].items()],
            )
            for serial, _, item in listed
        )
        self.serials = np.array([serial for _, serial, _, _ in items], np.int64)
        self.index = TextIndex([text for _, _, text, _ in items])
        entries = ((row, *entry) for row, (*_, metadata) in enumerate(items) for entry in metadata)
        self._owners, self._keys, self._facets = np.fromiter(entries, (np.int64, 3)).T

    def allowed(self, conditions: Mapping[str, Sequence[int]]) -> Bools:
        satisfied = np.zeros(len(self.serials), np.int64)
        for wanted in conditions.values():
            satisfied[self._owners[np.isin(self._facets, np.array(wanted, np.int64))]] += 1
        allowed: Bools = satisfied == len(conditions)
        return allowed

    def groups(self, key: str) -> Ints:
        """An item without the key is a group of its own."""
        groups, has_key = self.serials.copy(), self._keys == hash64(key)
        groups[self._owners[has_key]] = self._facets[has_key]
        return groups


class CollectionTexts(NamedTuple):
    """A collection at one revision: a large part that is seldom made again, and a small one of what came since."""

    revision: int
    main_revision: int
    parts: tuple[Part, ...]
    alive: tuple[Bools, ...]
    frequencies: Frequencies


class TextCache:
    """Holds at most `max_items` in all; the collections that were matched longest ago go first."""

    def __init__(self, max_items: int) -> None:
        self._max_items = max_items
        self._held: dict[int, CollectionTexts] = {}
        self._building = threading.Lock()

    def texts(self, session: Session, collection: Collection) -> CollectionTexts:
        """As the session sees them."""
        if collection.size > self._max_items:
            remedy = "use /nearest, or raise PHRASEVEC_MAX_MATCH_ITEMS"
            raise over_limit(f"the collection has {collection.size:,} items", self._max_items, "collection", remedy)
        if (held := self._held.get(collection.key)) and held.revision == collection.revision:
            return held
        with self._building:
            held = self._held.pop(collection.key, None)
            current = (held and _updated(held, session, collection)) or _built(session, collection)
            self._held[collection.key] = current
            while (
                sum(len(texts.parts[0].serials) for texts in self._held.values()) > self._max_items
                and len(self._held) > 1
            ):
                del self._held[next(iter(self._held))]
            return current

    def forget(self, collection: Collection) -> None:
        with self._building:
            self._held.pop(collection.key, None)


def _built(session: Session, collection: Collection) -> CollectionTexts:
    part = Part(records.every_record(session, collection, _READ_AT_ONCE))
    alive = np.ones(len(part.serials), bool)
    return CollectionTexts(collection.revision, collection.revision, (part,), (alive,), part.index.frequencies)


def _updated(held: CollectionTexts, session: Session, collection: Collection) -> CollectionTexts | None:
    """None if too much has changed."""
    if held.revision == collection.revision:
        return held
    main = held.parts[0]
    most = int(_CHANGED_SHARE * len(main.serials))
    added = records.following(session, collection, "serial", held.main_revision, most + 1)
    removed = len(main.serials) + len(added) - collection.size
    if collection.revision < held.main_revision or len(added) > most or len(added) + removed > most:
        return None
    alive = (
        np.isin(main.serials, records.serials_of(session, collection)) if removed else np.ones(len(main.serials), bool)
    )
    recent = Part(added)
    frequencies = main.index.frequencies + recent.index.frequencies
    return CollectionTexts(
        collection.revision, held.main_revision, (main, recent), (alive, np.ones(len(added), bool)), frequencies
    )
