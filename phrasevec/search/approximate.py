"""Nearly the nearest rows by cosine, among more than can be scanned for every query."""

from math import isqrt

import faiss
import numpy as np
from threadpoolctl import ThreadpoolController

from phrasevec.arrays import Floats, Ints
from phrasevec.search.index import Hits, best_hits

_CLUSTERS_A_ROOT = 2  # times the square root of the number of rows
_SAMPLED_A_CLUSTER = 40
_CLUSTERING_ROUNDS = 5
_FEWEST_SEARCHED, _SEARCHED_SHARE = 40, 0.04  # of the clusters
_SHORT_LIST_A_HIT = 4
_ROWS_AT_ONCE = 16_384

# OpenMP's threads ignore a container's quota, and hang a forked worker.
_libraries = ThreadpoolController().select(user_api="openmp")


class ApproximateIndex:
    """faiss clusters the rows, and scans four-bit codes of the clusters nearest to a query. Scores are exact."""

    def __init__(self, vectors: Floats, rows: Ints) -> None:
        """Index only these `rows` of some unit vectors."""
        self._vectors, self._rows = vectors, rows
        dim, clusters = vectors.shape[1], _CLUSTERS_A_ROOT * isqrt(len(rows))
        codes = dim if dim % 2 else dim // 2
        self._index = faiss.index_factory(dim, f"IVF{clusters},PQ{codes}x4fs", faiss.METRIC_INNER_PRODUCT)
        clustered = faiss.extract_index_ivf(self._index)
        clustered.nprobe = max(_FEWEST_SEARCHED, round(_SEARCHED_SHARE * clusters))
        clustered.cp.niter = _CLUSTERING_ROUNDS
        with _libraries.limit(limits=1):
            self._index.train(vectors[np.random.default_rng(0).permutation(rows)[: _SAMPLED_A_CLUSTER * clusters]])
            for start in range(0, len(rows), _ROWS_AT_ONCE):
                self._index.add(vectors[rows[start : start + _ROWS_AT_ONCE]])

    def search(self, queries: Floats, k: int) -> list[Hits]:
        """Find about the `k` best rows for each query, and any that tie with the last of them."""
        with _libraries.limit(limits=1):
            _, found = self._index.search(queries, _SHORT_LIST_A_HIT * k)
        short_lists = (self._rows[places[places >= 0]] for places in found)
        return [
            best_hits(rows, self._vectors[rows] @ query, k) for rows, query in zip(short_lists, queries, strict=True)
        ]
