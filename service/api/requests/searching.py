"""A search of any size: checked against the limits, charged for, and run a few queries at a time."""

import threading
from collections.abc import Callable, Generator
from contextlib import closing
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import orjson
from starlette.responses import Response

from phrasevec.arrays import Floats
from phrasevec.errors import over_limit
from phrasevec.search.index import queries_at_once
from phrasevec.text.batch import Batch
from service.api.requests.context import Context
from service.api.requests.encoding import list_items
from service.api.scheduling.admission import SMALL_WORK

# Given a slice of the queries and their vectors, each one's result as the reply has it, but for the notes on its words.
SliceSearch: TypeAlias = Callable[[slice, Floats], list[dict[str, Any]]]

_COMPARISONS_A_TOKEN = 2000
_NEIGHBORS_A_TOKEN = 4
_NEIGHBORS_AT_ONCE = 4000
_SMALL_QUERIES = 8


class Work(NamedTuple):
    tokens: int  # its cost, in the unit of admission
    queries_at_once: int


async def charge_search(
    context: Context, queries: int, items: int, k: int, *, extra_tokens: int = 0, working_bytes: int = 0
) -> Work:
    limits = context.limits
    if k > limits.max_k:
        raise over_limit(f"{k:,} neighbours", limits.max_k, "k", "ask for fewer")
    if queries * k > limits.max_neighbors:
        raise over_limit(
            f"queries times k is {queries * k:,}", limits.max_neighbors, "k", "send fewer queries or lower k"
        )
    if queries * items > limits.max_comparisons:
        raise over_limit(f"queries times items is {queries * items:,}", limits.max_comparisons, "queries")
    tokens = extra_tokens + queries * (items // _COMPARISONS_A_TOKEN + k // _NEIGHBORS_A_TOKEN)
    await context.charge(tokens, working_bytes=working_bytes)
    return Work(tokens, max(1, min(queries_at_once(items), _NEIGHBORS_AT_ONCE // k)))


async def answer_in_slices(
    context: Context, queries: Batch, composer: str, work: Work, search: SliceSearch, **fields: Any
) -> Response:
    """For a list in memory. Other requests get their turn between the slices."""
    vectors = await context.compose(queries, composer)

    def run(part: slice) -> bytes:
        with context.service.metrics.stage["search"].time():
            found = zip(search(part, vectors[part]), context.embedder.notes(queries[part]), strict=True)
            return list_items([result | notes for result, notes in found])

    parts = []
    for start in range(0, len(queries), work.queries_at_once):
        part = slice(start, start + work.queries_at_once)
        written = await context.service.batcher.call(partial(run, part), small=work.tokens <= SMALL_WORK)
        context.hold_reply(len(written))
        parts.append(orjson.Fragment(written))
    return context.reply(composer, **fields, results=parts)


async def answer_from_store(
    context: Context, queries: Batch, composer: str, field: str, found: Generator[Any, None, None], **fields: Any
) -> Response:
    """`found` yields each query's `field`. All the queries see one snapshot, so it runs in one call to the store."""
    abandoned = threading.Event()

    def run() -> list[bytes]:
        results, room = [], context.limits.max_reply_bytes
        with context.service.metrics.stage["search"].time(), closing(found):
            for items, notes in zip(found, context.embedder.notes(queries), strict=True):
                results.append(written := list_items([{field: items, **notes}]))
                if (room := room - len(written)) < 0 or abandoned.is_set():
                    break  # hold_reply refuses the first, and nobody waits for the second
        return results

    try:
        results = await context.service.store_threads.run("small" if len(queries) <= _SMALL_QUERIES else "large", run)
    finally:
        abandoned.set()
    context.hold_reply(sum(map(len, results)))
    return context.reply(composer, **fields, results=[orjson.Fragment(result) for result in results])
