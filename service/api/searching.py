"""A search of any size: checked against the limits, paid for, and run a few queries at a time."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeAlias

import orjson
from fastapi import Response

from service.api.admission import SMALL_WORK
from service.api.call import Call
from service.api.encoding import list_items
from service.api.reader import over_limit
from service.arrays import Floats
from service.search.index import Hits, queries_at_once
from service.text.phrase import Phrase

# Given a slice of the queries and their vectors, each one's neighbours as the reply has them.
Search: TypeAlias = Callable[[slice, Floats], list[list[dict[str, Any]]]]

_COMPARISONS_A_TOKEN = 2000
_NEIGHBORS_A_TOKEN = 4
_NEIGHBORS_AT_ONCE = 4000


def charge_search(call: Call, queries: int, items: int, k: int) -> None:
    limits = call.limits
    if k > limits.max_k:
        raise over_limit(f"{k:,} neighbours", limits.max_k, "k", "ask for fewer")
    if queries * k > limits.max_neighbors:
        raise over_limit(
            f"queries times k is {queries * k:,}", limits.max_neighbors, "k", "send fewer queries or lower k"
        )
    if queries * items > limits.max_comparisons:
        raise over_limit(f"queries times items is {queries * items:,}", limits.max_comparisons, "queries")
    call.charge(_work(queries, items, k))


async def answer_search(
    call: Call, queries: Sequence[Phrase], composer: str, items: int, k: int, search: Search
) -> Response:
    vectors = await call.compose(queries, composer)

    def run(part: slice) -> bytes:
        with call.state.metrics.stage["search"].time():
            found = zip(search(part, vectors[part]), queries[part], strict=True)
            return list_items(
                [{"neighbors": neighbors, "unknown": call.embedder.unknown(query)} for neighbors, query in found]
            )

    step = max(1, min(queries_at_once(items), _NEIGHBORS_AT_ONCE // k))
    small = _work(len(queries), items, k) <= SMALL_WORK
    parts = []
    for start in range(0, len(queries), step):
        written = await call.state.batcher.call(partial(run, slice(start, start + step)), small=small)
        call.hold_reply(len(written))
        parts.append(orjson.Fragment(written))
    return call.reply(composer, results=parts)


def listed(found: Sequence[Hits], texts: Sequence[str]) -> list[list[dict[str, Any]]]:
    """Neighbours whose ids are their positions in `texts`."""
    return [
        [{"id": row, "text": texts[row], "score": score} for row, score in zip(rows.tolist(), scores, strict=True)]
        for rows, scores in found
    ]


def _work(queries: int, items: int, k: int) -> int:
    return queries * (items // _COMPARISONS_A_TOKEN + k // _NEIGHBORS_A_TOKEN)
