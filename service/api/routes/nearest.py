"""POST /nearest"""

import asyncio
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, Response

from service.api.call import Call, ThisCall
from service.api.collection_search import search_collection
from service.api.json_route import JsonRoute
from service.api.reader import text_of
from service.api.schemas import NearestReply, NearestRequest, PhraseInput
from service.api.searching import answer_search, charge_search, listed
from service.arrays import Floats
from service.errors import InputError
from service.search.candidates import Candidates

router = APIRouter(route_class=JsonRoute)


@router.post("/nearest", response_model=NearestReply)
async def nearest(body: NearestRequest, call: ThisCall) -> Response:
    """Each query's nearest neighbours, in the model's lexicon, in your own list or in a collection."""
    _check_options(body)
    if body.collection is not None:
        return await search_collection(body, body.collection, call)
    if body.candidates is not None:
        return await _in_candidates(body, body.candidates, call)
    return await _in_lexicon(body, call)


def _check_options(body: NearestRequest) -> None:
    if body.collection is not None and body.candidates is not None:
        raise InputError("send either candidates or a collection", param="collection")
    if body.distinct and (body.collection or body.candidates):
        raise InputError("this is for the lexicon; in your own list, use exclude_self", param="distinct")
    for param in ("filter", "group_by") if body.collection is None else ():
        if getattr(body, param) is not None:
            raise InputError("only a collection's items have metadata; name a collection", param=param)


async def _in_lexicon(body: NearestRequest, call: Call) -> Response:
    lexicon, composer = call.state.lexicon, call.embedder.choose(body.composer)
    queries = await call.read(body.queries, "queries[{}]")
    charge_search(call, len(queries), len(lexicon.texts), body.k)
    if not lexicon.is_composed(composer):
        await asyncio.to_thread(lexicon.index, composer)

    def search(part: slice, vectors: Floats) -> list[list[dict[str, Any]]]:
        found = lexicon.nearest(queries[part], vectors, composer, body.k, body.min_score, distinct=body.distinct)
        return listed(found, lexicon.texts)

    return await answer_search(call, queries, composer, len(lexicon.texts), body.k, search)


async def _in_candidates(body: NearestRequest, inputs: Sequence[PhraseInput], call: Call) -> Response:
    composer = call.embedder.choose(body.composer)
    queries = await call.read(body.queries, "queries[{}]")
    phrases = await call.read(inputs, "candidates[{}]")
    charge_search(call, len(queries), len(phrases), body.k)
    call.ticket.hold(4 * call.embedder.dim * len(phrases))
    composed = await call.compose(phrases, composer)
    candidates = await call.prepare("search", lambda: Candidates([text_of(item) for item in inputs], composed))

    def search(part: slice, vectors: Floats) -> list[list[dict[str, Any]]]:
        texts = [text_of(query) for query in body.queries[part]]
        return listed(
            candidates.nearest(texts, vectors, body.k, body.min_score, exclude_self=body.exclude_self), candidates.texts
        )

    return await answer_search(call, queries, composer, len(phrases), body.k, search)
