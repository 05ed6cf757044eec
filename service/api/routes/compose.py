"""POST /compose"""

from collections.abc import Sequence
from time import perf_counter
from typing import Any

import orjson
from fastapi import APIRouter, Response

from service.api.call import Call, ThisCall
from service.api.encoding import encode_vectors, list_items, vector_bytes
from service.api.json_route import JsonRoute
from service.api.reader import over_limit
from service.api.schemas import ComposeReply, ComposeRequest
from service.arrays import unit
from service.embedder import batches
from service.explain import ExplainedToken, explain, shortened
from service.text.phrase import Phrase

router = APIRouter(route_class=JsonRoute)

_EXPLAINED_TOKEN_BYTES = 100
_EXPLAINED_AT_ONCE = 128


@router.post("/compose", response_model=ComposeReply)
async def compose(body: ComposeRequest, call: ThisCall) -> Response:
    """One vector for each phrase."""
    embedder = call.embedder
    composer = embedder.choose(body.composer)
    phrases = await call.read(body.phrases, "phrases[{}]")
    reply_bytes = len(phrases) * vector_bytes(embedder.dim, body.encoding)
    if body.explain:
        call.charge(_work_to_explain(call, phrases), reply_bytes + _EXPLAINED_TOKEN_BYTES * call.reader.tokens)
    else:
        call.charge(reply_bytes=reply_bytes)

    parts = []
    for part in batches(phrases, _EXPLAINED_AT_ONCE) if body.explain else batches(phrases):
        some = phrases[part]
        vectors = await call.state.batcher.compose(some, composer)
        explained = await _explain(call, some, composer) if body.explain else ()
        started = perf_counter()
        encoded = encode_vectors(unit(vectors) if body.normalize else vectors, body.encoding)
        results: list[dict[str, Any]] = [
            {"vector": vector, "unknown": embedder.unknown(phrase)}
            for vector, phrase in zip(encoded, some, strict=True)
        ]
        for result, tokens in zip(results, explained, strict=False):
            result["tokens"] = tokens
        parts.append(orjson.Fragment(list_items(results)))
        call.state.metrics.stage["encode"].observe(perf_counter() - started)
    return call.reply(composer, dim=embedder.dim, results=parts)


def _work_to_explain(call: Call, phrases: Sequence[Phrase]) -> int:
    work = sum(len(phrase.words) ** 2 for phrase in phrases)
    if work > call.limits.max_explain_tokens:
        cause = f"each phrase is composed again without each word, which takes {work:,} tokens here"
        raise over_limit(cause, call.limits.max_explain_tokens, "explain")
    return work


async def _explain(call: Call, phrases: Sequence[Phrase], composer: str) -> list[list[ExplainedToken]]:
    vectors = await call.compose([variant for phrase in phrases for variant in shortened(phrase)], composer)
    return await call.state.batcher.call(lambda: explain(call.embedder, phrases, vectors))
