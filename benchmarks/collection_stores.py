"""Load, restart, search and recall of one large collection: `python -m benchmarks.collection_stores --help`."""

import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import httpx
import numpy as np
import typer

from benchmarks.serving.phrases import real_phrases
from benchmarks.serving.servers import serving
from phrasevec.arrays import Floats, unit
from phrasevec.embedder import Embedder
from service.settings import DATABASE_SCHEMES

K = 10
QUERIES = 200
ITEMS_A_REQUEST = 5000
SEARCHES: dict[str, dict[str, Any]] = {
    "plain": {},
    "filter keeps 50%": {"filter": {"percentile": list(range(50))}},
    "filter keeps 10%": {"filter": {"percentile": list(range(10))}},
    "filter keeps 1%": {"filter": {"percentile": 0}},
    "filter keeps one-word items": {"filter": {"words": 1}},  # which lie apart from most queries
    "group_by last word": {"group_by": "last"},
}


class Part(StrEnum):
    LOAD = "load"
    SEARCH = "search"
    RECALL = "recall"


def main(
    store: Annotated[str, typer.Argument(help="A data folder or a database URL. The collection is left in it.")],
    corpus: Annotated[Path, typer.Option(help="English text to cut the phrases from.")],
    items: int = 100_000,
    only: Annotated[list[Part] | None, typer.Option(help="Run just these parts.")] = None,
) -> None:
    parts, queries = only or list(Part), real_phrases(corpus, QUERIES)
    variables = {"PHRASEVEC_DATABASE_URL" if store.startswith(DATABASE_SCHEMES) else "PHRASEVEC_DATA_DIR": store}
    texts = []
    if Part.LOAD in parts or Part.RECALL in parts:
        asked = set(queries)
        texts = [text for text in real_phrases(corpus, items + QUERIES) if text not in asked]
    if Part.LOAD in parts:
        with serving(variables=variables) as server, connect(server.port) as client:
            started = time.perf_counter()
            print(f"load of {len(texts):,}: {load(client, texts):.1f} s; peak {server.megabytes('VmHWM'):,} MB")
            asked_at = time.perf_counter()
            search(client, queries[:1], {})
            print(f"a search straight after it: {1000 * (time.perf_counter() - asked_at):.0f} ms")
            wait_until_indexed(client)
            print(f"from the start of the load until all is indexed: {time.perf_counter() - started:.1f} s")
    if Part.SEARCH in parts or Part.RECALL in parts:
        with serving(variables=variables) as server, connect(server.port) as client:
            count = client.get("/collections/benchmark").json()["count"]
            print(f"start with {count:,}: {server.start_seconds:.1f} s; {server.megabytes():,} MB")
            if Part.SEARCH in parts:
                report_latency(client, queries)
            if Part.RECALL in parts:
                report_recall(client, queries, texts)
            print(f"after searching: peak {server.megabytes('VmHWM'):,} MB")


def connect(port: int) -> httpx.Client:
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False)


def metadata_of(position: int, text: str) -> dict[str, Any]:
    words = text.lower().split()
    return {"percentile": position % 100, "words": len(words), "last": words[-1]}


def load(client: httpx.Client, texts: list[str]) -> float:
    """One request at a time, with the client's own work counted."""
    client.delete("/collections/benchmark")
    started = time.perf_counter()
    client.put("/collections/benchmark").raise_for_status()
    for start in range(0, len(texts), ITEMS_A_REQUEST):
        some = enumerate(texts[start : start + ITEMS_A_REQUEST], start)
        items = [{"id": str(i), "text": text, "metadata": metadata_of(i, text)} for i, text in some]
        client.post("/collections/benchmark/items", json={"items": items}).raise_for_status()
    return time.perf_counter() - started


def wait_until_indexed(client: httpx.Client) -> None:
    while "phrasevec_maintenance_tasks 0.0" not in client.get("/metrics").text:
        time.sleep(0.2)


def search(client: httpx.Client, queries: list[str], options: dict[str, Any]) -> list[list[dict[str, Any]]]:
    reply = client.post("/nearest", json={"collection": "benchmark", "queries": queries, "k": K, **options})
    return [result["neighbors"] for result in reply.raise_for_status().json()["results"]]


def report_latency(client: httpx.Client, queries: list[str]) -> None:
    def milliseconds(some: list[str], options: dict[str, Any]) -> float:
        started = time.perf_counter()
        search(client, some, options)
        return 1000 * (time.perf_counter() - started)

    for name, options in SEARCHES.items():
        first, *rest = [milliseconds([query], options) for query in queries[:101]]
        median, slow = np.percentile(rest, [50, 95])
        print(f"{name}: median {median:.1f} ms, 95th percentile {slow:.1f} ms, first {first:.0f} ms")
    print(f"plain, {len(queries)} to a request: {1000 * len(queries) / milliseconds(queries, {}):.0f} queries a second")


def report_recall(client: httpx.Client, queries: list[str], texts: list[str]) -> None:
    """Against scoring every item here. A neighbour counts if it scores as well as the true tenth."""
    embedder = Embedder.load()
    vectors = unit(embedder.embed(queries))
    blocks = range(0, len(texts), 50_000)
    scores = np.hstack([vectors @ unit(embedder.embed(texts[start : start + 50_000])).T for start in blocks])
    metadata = [metadata_of(*one) for one in enumerate(texts)]
    columns = {key: np.array([entries[key] for entries in metadata]) for key in metadata[0]}
    for name, options in SEARCHES.items():
        allowed = np.ones(len(texts), bool)
        for key, wanted in options.get("filter", {}).items():
            allowed &= np.isin(columns[key], wanted)
        groups = columns[options["group_by"]] if "group_by" in options else np.arange(len(texts))
        groups = np.unique(groups[allowed], return_inverse=True)[1]
        found, right = search(client, queries, options), 0
        for row, neighbors in zip(scores, found, strict=True):
            tenth = kth_group_score(row[allowed], groups)
            right += sum(allowed[i] and row[i] >= tenth - 1e-5 for i in (int(one["id"]) for one in neighbors))
        print(f"{name}: recall {right / (K * len(queries)):.3f}, fewest neighbours {min(map(len, found))}")


def kth_group_score(scores: Floats, groups: np.ndarray) -> float:
    bests = np.full(groups.max() + 1, -1, np.float32)
    np.maximum.at(bests, groups, scores)
    return float(np.partition(bests, -K)[-K])


if __name__ == "__main__":
    typer.run(main)
