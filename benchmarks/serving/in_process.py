"""With no HTTP: search against faiss, and two cores against one."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from time import perf_counter

import numpy as np

from benchmarks.serving.servers import CLIENT_CORE, SERVER_CORE
from phrasevec.arrays import Floats, Ints, unit
from phrasevec.embedder import Embedder
from phrasevec.search.index import Index

ITEMS, QUERIES, K = 100_000, 1024, 10
_BREADTHS = (32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024)


def search(embedder: Embedder, phrases: Sequence[str]) -> dict[str, dict[str, float]]:
    import faiss

    items, queries = np.split(unit(embedder.embed(phrases[: ITEMS + QUERIES])), [ITEMS])
    exact = queries @ items.T
    tenths = np.partition(exact, -K)[:, -K, None]

    def recall(found: Ints) -> float:
        return float(np.mean(np.take_along_axis(exact, found, axis=1) >= tenths - 1e-6))

    started = perf_counter()
    ours = Index.of(items)
    our_build = perf_counter() - started
    found = [hits for batch in np.split(queries, QUERIES // 64) for hits in ours.search(batch, K)]
    our_recall = recall(np.array([hits.rows[:K] for hits in found]))
    error = max(np.abs(row[hits.rows] - hits.scores).max() for row, hits in zip(exact, found, strict=True))

    flat, hnsw = faiss.IndexFlatIP(embedder.dim), faiss.IndexHNSWFlat(embedder.dim, 32, faiss.METRIC_INNER_PRODUCT)
    flat.add(items)
    hnsw.hnsw.efConstruction = 100
    started = perf_counter()
    hnsw.add(items)
    hnsw_build = perf_counter() - started
    for breadth in _BREADTHS:  # the narrowest search that is as complete as ours
        hnsw.hnsw.efSearch = breadth
        if (hnsw_recall := recall(hnsw.search(queries, K)[1])) >= our_recall:
            break

    def flat_rate(size: int) -> float:
        """faiss has a loop and a matrix product, and its own choice between them is not always the faster."""
        rates = []
        for threshold in (0, 2**30):
            faiss.cvar.distance_compute_blas_threshold = threshold
            rates.append(_rate(lambda batch: flat.search(batch, K), queries, size))
        return max(rates)

    return {
        f"top 10 of 100,000, {size} at once (queries/s)": {
            "phrasevec": round(_rate(lambda batch: ours.search(batch, K), queries, size)),
            "faiss, flat": round(flat_rate(size)),
            "faiss, HNSW": round(_rate(lambda batch: hnsw.search(batch, K), queries, size)),
        }
        for size in (1, 64)
    } | {
        "seconds to build": {"phrasevec": round(our_build, 2), "faiss, HNSW": round(hnsw_build, 1)},
        "recall at 10": {"phrasevec": round(our_recall, 4), f"faiss, HNSW, efSearch {breadth}": round(hnsw_recall, 4)},
        "largest score error": {"phrasevec": float(error)},
    }


def _rate(run: Callable[[Floats], object], queries: Floats, size: int) -> float:
    seconds: list[float] = []
    for start in range(0, len(queries), size):
        started = perf_counter()
        run(queries[start : start + size])
        seconds.append(perf_counter() - started)
        if sum(seconds) > 1:
            break
    return size / median(seconds)


def cores(embedder: Embedder, phrases: Sequence[str]) -> dict[str, dict[str, float]]:
    """From raw text, on as many threads as cores."""
    requests = [phrases[start : start + 512] for start in range(0, 40_960, 512)]

    def rate(*allowed: int) -> float:
        with ThreadPoolExecutor(len(allowed), initializer=os.sched_setaffinity, initargs=(0, allowed)) as pool:
            started = perf_counter()
            return sum(map(len, pool.map(embedder.embed, requests))) / (perf_counter() - started)

    one, two = np.median([(rate(SERVER_CORE), rate(SERVER_CORE, CLIENT_CORE)) for _ in range(3)], axis=0).tolist()
    return {"in process (phrases/s)": {"one core": round(one), "two cores": round(two), "ratio": round(two / one, 2)}}
