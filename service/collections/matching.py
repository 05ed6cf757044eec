"""A collection as a `Reference`: it supplies rows, with their stored vectors, to the code that matches any list."""

from collections.abc import Callable, Sequence

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.matching.grams import Grams
from phrasevec.matching.matcher import Splitter
from phrasevec.matching.records import Entries, Fields, Records
from phrasevec.matching.reference import Copies, first_copies
from phrasevec.search.index import Hits, query_slices
from phrasevec.search.sparse import Found
from service.collections.database import Session
from service.collections.items import Item, form_of
from service.collections.records import with_serials
from service.collections.spaces import Finder, Search
from service.collections.texts import CollectionTexts

_MOST_COPIES = 8  # allowed for in the search by meaning
_MOST_TIES = 1000  # each of a query's candidates is compared with every other


class StoredList:
    """It serves one request and one snapshot. Its rows are serials."""

    columns = None

    def __init__(
        self,
        session: Session,
        texts: CollectionTexts,
        splitter: Splitter,
        search: Search,
        finder: Callable[[Search], Finder],
        read_vectors: Callable[[Sequence[int]], Floats],
    ) -> None:
        self._session, self._parts, self._splitter = session, texts.parts, splitter
        self._search, self._finder, self._read_vectors = search, finder, read_vectors
        self.frequencies, self.has_groups = texts.frequencies, search.group_by is not None
        self._size = sum(len(part.serials) for part in texts.parts)
        allowed = [alive & part.allowed(search.facets) for part, alive in zip(texts.parts, texts.alive, strict=True)]
        self._allowed = [None if some.all() else some for some in allowed]
        self._keys = [part.serials if search.group_by is None else part.groups(search.group_by) for part in texts.parts]
        self._finders: dict[tuple[int, str | None], Finder] = {}

    def by_meaning(self, queries: Records, k: int) -> Found:
        """The store counts a text's copies, where each text is wanted once. So it is asked for more."""
        copies = min(_MOST_COPIES, -(-self._size // max(1, self.frequencies.size))) or 1
        found = self._find(queries, copies * k, None, _MOST_COPIES * k)
        forms = np.unique(sum(part.forms_of(found.rows) for part in self._parts), return_inverse=True)[1]
        return found.take(np.unique(found.queries << 32 | forms, return_index=True)[1]).best(k)

    def by_group(self, queries: Records, k: int) -> Found:
        return self._find(queries, k, self._search.group_by, min(_MOST_COPIES * k, k + _MOST_TIES))

    def by_spelling(self, queries: Grams, blocks: Ints, k: int) -> Found:
        parts = [
            (part, part.index.search(queries, blocks, k, allowed))
            for part, allowed in zip(self._parts, self._allowed, strict=True)
        ]
        return Found.concatenate([found._replace(rows=part.serials[found.rows]) for part, found in parts]).best(k)

    def read(self, rows: Ints) -> tuple[Entries, Ints]:
        serials, places = np.unique(rows, return_inverse=True)
        fields = [(item["text"],) for item in self.items(serials.tolist())]
        entries, _ = self._splitter.entries(Records.of(fields, self._read_vectors(serials.tolist())), self.frequencies)
        return entries, places

    def copies(self, row: int, form: int, query: Fields, k: int) -> Copies:
        """Items differ in their ids, so each is an answer of its own unless grouped. The lower id wins a tie."""
        found, every_key = list[tuple[int, int]](), []
        for part, allowed, keys in zip(self._parts, self._allowed, self._keys, strict=True):
            places = part.index.rows_of(form)
            places = places if allowed is None else places[allowed[places]]
            every_key.append(keys[places])
            places = first_copies(
                places, part.spellings[places] == hash(query[0]), keys if self.has_groups else None, k
            )
            found += zip(part.serials[places].tolist(), keys[places].tolist(), strict=True)
        if len(self._parts) > 1 and len(found) > 1:
            items = dict(zip(found, self.items([serial for serial, _ in found]), strict=True))
            found.sort(key=lambda copy: (items[copy]["text"] != query[0], items[copy]["id"]))
        firsts: dict[int, int] = {}
        for serial, key in found:
            firsts.setdefault(key, serial)
        return Copies(list(firsts.values())[:k], list(firsts)[:k], len(np.unique(np.concatenate(every_key))))

    def items(self, serials: Sequence[int]) -> list[Item]:
        items = {record.serial: record.item for record in with_serials(self._session, serials)}
        return [items[serial] for serial in serials]

    def _find(self, queries: Records, k: int, group_by: str | None, most: int) -> Found:
        """Search the store's vectors. It gives all that tie for the last place, of which only `most` are kept."""
        if (k, group_by) not in self._finders:
            self._finders[k, group_by] = self._finder(Search(k, facets=self._search.facets, group_by=group_by))
        found: list[Hits] = []
        for part in query_slices(len(queries), self._size):
            forms = [form_of(text) for (text,) in queries.fields[part]]
            found += [hits.take(slice(most)) for hits in self._finders[k, group_by](queries.vectors[part], forms)]
        return Found.of(found)
