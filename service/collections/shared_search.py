"""Searching a table of pgvector rows, under a filter and by groups."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats
from phrasevec.search.index import SAME_SCORE, SCORE_DECIMALS, Hits
from service.collections.items import hash64
from service.collections.postgres import PostgresSession
from service.collections.spaces import Search

_COPIES_READ = 200  # of one text by an indexed search, as they all tie
_MANY_COPIES = 1000  # pgvector keeps ten to a node, so these fill the hundred nodes that a search holds


class _Found(NamedTuple):
    hits: Hits
    groups: int
    copied: int | None  # the form of the farthest text that was scored more than once


def filter_sql(session: PostgresSession, facets: Mapping[str, Sequence[int]]) -> str:
    return "".join(f" AND facets && '{session.numbers(wanted)}'" for wanted in facets.values())


class Query:
    """One request's search as SQL. Only numbers that were computed here are written into it."""

    def __init__(self, session: PostgresSession, table: str, dim: int, search: Search) -> None:
        self._session, self._table, self._dim, self._search = session, table, dim, search
        self._filter = filter_sql(session, search.facets)
        self._group = "serial"
        if search.group_by is not None:
            self._group = f"coalesce(facets[array_position(keys, {hash64(search.group_by)}::bigint)], serial)"
        self._samples: dict[int, list[int]] = {}

    def find(self, vector: Floats, form: int, depths: Sequence[int]) -> Hits:
        """The index may come back short, with a rare filter or large groups. Every matching row is scored then.

        So it is if the index ends among very many copies of a text. In the graph they link only to one another,
        and a search that reaches them never leaves.
        """
        allowed = f"form <> {form}" if self._search.exclude_self else "true"
        rows = f"SELECT serial, form, keys, facets, embedding FROM {self._table} WHERE {allowed}{self._filter}"
        half = f"halfvec({self._dim})"
        for depth in depths:
            # A graph can miss a row, but an item with the query's own text must be found.
            own = f"{rows} AND form = {form} LIMIT {max(depth, _COPIES_READ)}"
            near = f"({rows} ORDER BY embedding::{half} <#> ?::{half} LIMIT {depth}) UNION ({own})"
            hits, groups, copied = self._best(near, vector, vector, finds_copies=True)
            is_full = groups >= self._search.k
            if is_full and hits.scores[-1] >= 1 - SAME_SCORE:
                return hits
            if copied is not None and self._sample(copied):
                return self._best(self._without_copies(rows, copied, hits), vector).hits
            if is_full:
                return hits
        return self._best(rows, vector).hits

    def _without_copies(self, rows: str, form: int, found: Hits) -> str:
        """Of this text, only a sample and the rows already found are left."""
        kept = self._session.numbers([*found.rows.tolist(), *self._sample(form)])
        others = f"(form < {form} OR form > {form})"  # <> cannot use an index
        return f"({rows} AND {others}) UNION ALL ({rows} AND form = {form} AND serial = ANY ('{kept}'))"

    def _sample(self, form: int) -> list[int]:
        """Of a text with very many copies, `k` that the filter allows, each from another group. Otherwise none."""
        if form not in self._samples:
            copies, found = f"FROM {self._table} WHERE form = {form}", []
            if self._session.run(f"SELECT {copies} OFFSET {_MANY_COPIES} LIMIT 1"):
                statement = f"SELECT serial {copies}{self._filter}"
                if self._search.group_by is not None:
                    statement = f"SELECT min(serial) {copies}{self._filter} GROUP BY {self._group}"
                found = self._session.run(f"{statement} LIMIT {self._search.k}")
            self._samples[form] = [serial for (serial,) in found]
        return self._samples[form]

    def _best(self, rows: str, *vectors: Floats, finds_copies: bool = False) -> _Found:
        scale, k = 10**SCORE_DECIMALS, self._search.k
        columns = f"serial, form, {self._group} AS label, round((embedding <#> ?) * -{scale}) AS score"
        tables = f"scored AS (SELECT {columns} FROM ({rows}) AS rows)"
        chosen = f"scored ORDER BY score DESC FETCH FIRST {k} ROWS WITH TIES"
        if self._search.group_by is not None:
            # Rows that tie within a group all stay, so it is groups that are counted.
            ranked = "SELECT *, rank() OVER (PARTITION BY label ORDER BY score DESC) FROM scored"
            tables += f", bests AS (SELECT serial, label, score FROM ({ranked}) AS ranked WHERE rank = 1)"
            kth = f"SELECT max(score) FROM bests GROUP BY label ORDER BY 1 DESC OFFSET {k - 1} LIMIT 1"
            chosen = f"bests WHERE score >= coalesce(({kth}), '-infinity') ORDER BY score DESC"
        copied = "(SELECT form FROM scored GROUP BY form, score HAVING count(*) > 1 ORDER BY score, form LIMIT 1)"
        statement = f"WITH {tables} SELECT serial, label, score, {copied if finds_copies else 'NULL'} FROM {chosen}"
        found = self._session.run(statement, *vectors)
        serials = np.array([serial for serial, _, _, _ in found], np.int64)
        scores = np.array([score / scale for _, _, score, _ in found], np.float32).clip(-1, 1)
        return _Found(Hits(serials, scores), len({label for _, label, _, _ in found}), found[0][3] if found else None)
