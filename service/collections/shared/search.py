"""Searching a space's segments and its tail, under a filter and by groups."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from phrasevec.arrays import Floats
from phrasevec.search.index import SAME_SCORE, SCORE_DECIMALS, Hits
from phrasevec.search.top_k import best_of_groups
from service.collections.items import hash64
from service.collections.shared.segments import IndexSettings, Segment, share_left, tail_start
from service.collections.shared.session import PostgresSession
from service.collections.spaces import Search, Space

_SCALE = 10**SCORE_DECIMALS
_SCORE = f"round((embedding <#> ?) * -{_SCALE}) AS score"
_SPARE_NODES = 10
_NODES_A_GROUP = (4, 40)
_OWN_COPIES = 200  # the most that are read of the query's own text, apart from the graphs
_ROWS_A_NODE = 5  # scoring this many rows costs as much as taking one node from a graph
_WIDER_IN_A_CLUSTER = 4  # whose nodes are all about as far from one another, which misleads a search
_MOST_BREADTH = 1000  # pgvector's limit

_Rows = list[Any]  # each a serial, its group and its score


def filter_sql(session: PostgresSession, facets: Mapping[str, Sequence[int]]) -> str:
    return "".join(f" AND facets && '{session.numbers(wanted)}'" for wanted in facets.values())


class Query:
    """A `Finder`: one request's search as SQL. Only numbers that were computed here are written into it."""

    def __init__(
        self, session: PostgresSession, space: Space, segments: Sequence[Segment], index: IndexSettings, search: Search
    ) -> None:
        self._session, self._table, self._search = session, space.table, search
        self._filter = filter_sql(session, search.facets)
        self._group = "serial"
        if search.group_by is not None:
            self._group = f"coalesce(facets[array_position(keys, {hash64(search.group_by)}::bigint)], serial)"
        factors = (1,) if search.group_by is None else _NODES_A_GROUP
        self._depths = [factor * search.k + _SPARE_NODES for factor in factors]
        self._breadth, self._least_nodes = max(index.breadth, self._depths[0]), index.least_nodes
        self._indexed = [one for one in segments if not (search.facets and self._is_cheaper_to_scan(space, one))]
        self._scanned = [one.covered for one in segments if one not in self._indexed]
        if (start := tail_start(segments)) < space.revision:
            self._scanned.append(f"serial > {start}")

    def __call__(self, vectors: Floats, forms: Sequence[int]) -> list[Hits]:
        self._session.run("SET LOCAL hnsw.iterative_scan = relaxed_order")
        return [self._find(vector, form) for vector, form in zip(vectors, forms, strict=True)]

    def _find(self, vector: Floats, form: int) -> Hits:
        """A graph is followed until its nodes score below the `k`th group. If it stops short, its rows are scanned."""
        conditions = self._filter + f" AND form <> {form}" * self._search.exclude_self
        found = self._scan(self._scanned, conditions, vector)
        if self._indexed and not self._search.exclude_self:  # a graph can miss a row, but not the query's own text
            own = f"FROM {self._table} WHERE form = {form}{conditions} LIMIT {_OWN_COPIES}"
            found += self._session.run(f"SELECT serial, {self._group}, {_SCORE} {own}", vector)
        graphs = [(one, graph) for one in self._indexed for graph, nodes in enumerate(one.nodes) if nodes]
        for depth in self._depths:
            nearest = [self._nearest(*graph, depth, conditions, vector) for graph in graphs]
            found += [row for rows in nearest for row in rows]
            hits, floor = self._best(found)
            graphs = [
                (segment, graph)
                for (segment, graph), rows in zip(graphs, nearest, strict=True)
                if segment.nodes[graph] > depth and min((score for *_, score in rows), default=np.inf) > floor
            ]
            if not graphs:
                return hits
        return self._best(found + self._scan([segment.covered for segment, _ in graphs], conditions, vector))[0]

    def _is_cheaper_to_scan(self, space: Space, segment: Segment) -> bool:
        """The rarer a filter, the fewer rows pass it, and the more nodes a graph must give to find some that do."""
        share = share_left(self._session, space, segment, self._filter)
        return share**2 * segment.size < _ROWS_A_NODE * self._depths[0]

    def _nearest(self, segment: Segment, graph: int, depth: int, conditions: str, vector: Floats) -> _Rows:
        """Of each of the nearest nodes, its first `k` rows or groups."""
        nodes, distance = f"SELECT serials FROM {segment.table} WHERE graph = {graph}", "embedding <#> ?::halfvec"
        has_rows = f"EXISTS ({self._rows_of('serials', conditions)} OFFSET 0)"
        if segment.nodes[graph] < max(self._least_nodes, depth + 1):
            # Adding 0 keeps the planner from any HNSW index.
            nodes = f"SELECT * FROM ({nodes} ORDER BY 0 + ({distance}) OFFSET 0) AS sorted WHERE {has_rows}"
        else:
            breadth = min(self._breadth * (_WIDER_IN_A_CLUSTER if graph else 1), _MOST_BREADTH)
            self._session.run(f"SET LOCAL hnsw.ef_search = {breadth}")
            nodes += f" AND {has_rows} ORDER BY {distance}"
        firsts = self._rows_of("serials", conditions) if self._search.group_by is None else self._groups_of(conditions)
        tables = f"({nodes} LIMIT {depth}) AS nodes, LATERAL ({firsts} LIMIT {self._search.k}) AS firsts"
        return self._session.run(f"SELECT serial, label, {_SCORE} FROM {tables}", vector, vector)

    def _rows_of(self, serials: str, conditions: str) -> str:
        """Those of a node's rows that meet the conditions, in the node's order."""
        # OFFSET 0 keeps the planner to one look-up a row, where it would rather search the filter's index each time.
        return f"""
            SELECT serial, {self._group} AS label, embedding, place
            FROM unnest({serials}) WITH ORDINALITY AS listed (wanted, place),
                LATERAL (SELECT * FROM {self._table} WHERE serial = wanted OFFSET 0) AS rows
            WHERE true{conditions}"""

    def _groups_of(self, conditions: str) -> str:
        """The first row of each group in a node. All its rows are read only if the first few have too few groups."""
        few = _NODES_A_GROUP[-1] * self._search.k
        among_few, among_all = (
            f"SELECT DISTINCT ON (label) * FROM ({self._rows_of(serials, conditions)}) AS rows ORDER BY label, place"
            for serials in (f"serials[:{few}]", "serials")
        )
        return f"""
            (SELECT * FROM (SELECT *, count(*) OVER () AS groups FROM ({among_few}) AS firsts) AS counted
                WHERE groups >= {self._search.k} OR cardinality(serials) <= {few} ORDER BY place)
            UNION ALL (SELECT *, 0 FROM ({among_all}) AS firsts WHERE cardinality(serials) > {few} ORDER BY place)"""

    def _scan(self, ranges: Sequence[str], conditions: str, vector: Floats) -> _Rows:
        """The best `k` rows or groups of these ranges, with their ties."""
        if not ranges:
            return []
        k, rows = self._search.k, f"{self._table} WHERE ({' OR '.join(ranges)}){conditions}"
        tables = f"scored AS (SELECT serial, {self._group} AS label, {_SCORE} FROM {rows})"
        chosen = f"scored ORDER BY score DESC FETCH FIRST {k} ROWS WITH TIES"
        if self._search.group_by is not None:
            # Rows that tie within a group all stay, so it is groups that are counted.
            ranked = "SELECT *, rank() OVER (PARTITION BY label ORDER BY score DESC) FROM scored"
            tables += f", bests AS (SELECT serial, label, score FROM ({ranked}) AS ranked WHERE rank = 1)"
            kth = f"SELECT max(score) FROM bests GROUP BY label ORDER BY 1 DESC OFFSET {k - 1} LIMIT 1"
            chosen = f"bests WHERE score >= coalesce(({kth}), '-infinity')"
        return self._session.run(f"WITH {tables} SELECT serial, label, score FROM {chosen}", vector)

    def _best(self, found: _Rows) -> tuple[Hits, float]:
        """Also the score, as the rows give it, that a further row must beat."""
        serials, groups, scores = np.array([(*row[:2], int(row[2])) for row in set(found)], np.int64).reshape(-1, 3).T
        hits = best_of_groups(Hits(serials, (scores / _SCALE).astype(np.float32).clip(-1, 1)), groups, self._search.k)
        is_full = len(np.unique(groups)) >= self._search.k
        return hits, (float(hits.scores[-1]) + SAME_SCORE) * _SCALE if is_full else -np.inf
