"""Search against faiss, and two cores against one, with no HTTP."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from statistics import median
from time import perf_counter

import numpy as np

from benchmarks.serving.servers import CLIENT_CORE, SERVER_CORE
from service.arrays import Floats, unit
from service.embedder import Embedder
from service.search.index import Index

ITEMS, QUERIES, K = 100_000, 1024, 10


def search(embedder: Embedder, phrases: Sequence[str]) -> dict[str, dict[str, float]]:
    import faiss

    items, queries = np.split(unit(embedder.embed(phrases[: ITEMS + QUERIES])), [ITEMS])
    ours, flat = Index.of(items), faiss.IndexFlatIP(embedder.dim)
    flat.add(items)

    def faiss_rate(size: int) -> float:
        """faiss has a loop and a matrix product, and its own choice between them is not always the faster."""
        rates = []
        for threshold in (0, 2**30):
            faiss.cvar.distance_compute_blas_threshold = threshold
            rates.append(_rate(lambda batch: flat.search(batch, K), queries, size))
        return max(rates)

    figures: dict[str, dict[str, float]] = {
        f"top 10 of 100,000, {size} at once (queries/s)": {
            "phrasevec": round(_rate(lambda batch: ours.search(batch, K), queries, size)),
            "faiss": round(faiss_rate(size)),
        }
        for size in (1, 64)
    }
    exact = queries @ items.T
    tenths = np.partition(exact, -K)[:, -K]
    found = [hits for batch in np.split(queries, QUERIES // 64) for hits in ours.search(batch, K)]
    recall = np.mean(
        [row[hits.rows[:K]] >= tenth - 1e-6 for row, hits, tenth in zip(exact, found, tenths, strict=True)]
    )
    error = max(np.abs(row[hits.rows] - hits.scores).max() for row, hits in zip(exact, found, strict=True))
    return figures | {"search quality": {"recall at 10": round(float(recall), 4), "largest score error": float(error)}}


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
