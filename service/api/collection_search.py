"""/nearest in a collection."""

import threading
from contextlib import closing

import orjson
from fastapi import Response

from service.api.access import guard_collections
from service.api.call import Call
from service.api.collection_call import composer_for, find_collection, in_store
from service.api.reader import text_of
from service.api.schemas import NearestRequest
from service.api.searching import charge_search
from service.collections.items import wanted_facets
from service.collections.spaces import Search

_SMALL_QUERIES = 8


async def search_collection(body: NearestRequest, name: str, call: Call) -> Response:
    """All the queries see one snapshot, so they run in one call to the store."""
    guard_collections(call.request.scope, call.state.settings)
    collection = await find_collection(call, name)
    composer = composer_for(call, collection, body.composer)
    queries = await call.read(body.queries, "queries[{}]")
    charge_search(call, len(queries), collection.size, body.k)
    vectors = await call.compose(queries, composer)
    abandoned = threading.Event()

    def run() -> list[bytes]:
        search = Search(body.k, body.min_score, body.exclude_self, wanted_facets(body.filter or {}), body.group_by)
        found = call.state.store.search(collection, [text_of(query) for query in body.queries], vectors, search)
        results, room = [], call.limits.max_reply_bytes
        with call.state.metrics.stage["search"].time(), closing(found):
            for neighbors, query in zip(found, queries, strict=True):
                result = {"neighbors": neighbors, "unknown": call.embedder.unknown(query)}
                results.append(written := orjson.dumps(result, option=orjson.OPT_SERIALIZE_NUMPY))
                if (room := room - len(written)) < 0 or abandoned.is_set():
                    break  # hold_reply refuses the first, and nobody waits for the second
        return results

    try:
        results = await in_store(call, "small" if len(queries) <= _SMALL_QUERIES else "large", run)
    finally:
        abandoned.set()
    call.hold_reply(sum(map(len, results)))
    return call.reply(composer, results=[orjson.Fragment(result) for result in results])
