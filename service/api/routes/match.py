"""POST /match"""

from collections.abc import Generator, Sequence
from contextlib import closing
from typing import Any

from starlette.responses import Response

from phrasevec.arrays import Floats
from phrasevec.errors import InputError
from phrasevec.matching.explanation import compare_words
from phrasevec.matching.matcher import Match, Matcher
from phrasevec.matching.reference import Reference
from phrasevec.search.candidates import Candidates
from phrasevec.text.batch import Batch
from service.api.requests.access import guard_collections
from service.api.requests.collections import composer_for, find_collection
from service.api.requests.context import Context
from service.api.requests.reader import text_of
from service.api.requests.searching import Work, answer_from_store, answer_in_slices, charge_search
from service.api.schemas.phrases import MatchRequest, PhraseInput
from service.collections.items import wanted_facets
from service.collections.spaces import Search

# What scoring a short list costs, in the tokens that admission counts.
_TOKENS_A_QUERY, _TOKENS_A_WORD, _TOKENS_A_MATCH = 64, 16, 4
_TOKENS_AT_ONCE = 2000
_INDEX_BYTES_A_CHARACTER = 100  # while the index of spellings is built


async def match(context: Context, body: MatchRequest) -> Response:
    """Each query's likeliest answers in your own list or in a collection, with the chance that each is right."""
    body.check_list_options()
    if body.collection is not None:
        return await _in_collection(context, body, body.collection)
    if body.candidates is not None:
        return await _in_candidates(context, body, body.candidates)
    raise InputError("send candidates, or name a collection, to match against", param="candidates")


async def _in_candidates(context: Context, body: MatchRequest, inputs: Sequence[PhraseInput]) -> Response:
    matcher, composer = context.service.matcher, context.embedder.choose(body.composer)
    queries = await context.read(body.queries, "queries[{}]")
    batch = await context.read(inputs, "candidates[{}]")
    texts = [text_of(one) for one in inputs]
    index_bytes = 4 * context.embedder.dim * len(batch) + _INDEX_BYTES_A_CHARACTER * sum(map(len, texts))
    work = await _charge(context, queries, len(batch), body.k, index_bytes)
    composed = await context.compose(batch, composer)
    reference = await context.prepare("search", lambda: Reference(Candidates(texts, composed)))

    def search(part: slice, vectors: Floats) -> list[dict[str, Any]]:
        asked = [text_of(query) for query in body.queries[part]]
        found = matcher.match(reference, asked, vectors, body.k, exclude_self=body.exclude_self)
        listed = [[(one, {"id": one.row, "text": texts[one.row]}) for one in matches] for matches in found]
        return [{"matches": _described(body, matcher, *result)} for result in zip(asked, listed, strict=True)]

    return await answer_in_slices(context, queries, composer, work, search, scorer=matcher.scorer.id)


async def _in_collection(context: Context, body: MatchRequest, name: str) -> Response:
    guard_collections(context.scope, context.service.settings)
    matcher, collection = context.service.matcher, await find_collection(context, name)
    composer = composer_for(context, collection, body.composer)
    queries = await context.read(body.queries, "queries[{}]")
    await _charge(context, queries, collection.size, body.k)
    search = Search(body.k, None, body.exclude_self, wanted_facets(body.filter or {}), body.group_by)
    texts, vectors = [text_of(query) for query in body.queries], await context.compose(queries, composer)

    def described() -> Generator[list[dict[str, Any]], None, None]:
        with closing(context.service.store.match(collection, matcher, texts, vectors, search, context.warn)) as found:
            for text, matches in zip(texts, found, strict=True):
                listed = [
                    (one, {"id": it["id"], "text": it["text"], "metadata": it["metadata"]}) for one, it in matches
                ]
                yield _described(body, matcher, text, listed)

    return await answer_from_store(context, queries, composer, "matches", described(), scorer=matcher.scorer.id)


async def _charge(context: Context, queries: Batch, items: int, k: int, working_bytes: int = 0) -> Work:
    each = _TOKENS_A_QUERY + _TOKENS_A_MATCH * k
    tokens = each * len(queries) + _TOKENS_A_WORD * len(queries.words)
    work = await charge_search(context, len(queries), items, k, extra_tokens=tokens, working_bytes=working_bytes)
    return work._replace(queries_at_once=max(1, _TOKENS_AT_ONCE // (each + _TOKENS_A_WORD * max(queries.lengths))))


def _described(
    body: MatchRequest, matcher: Matcher, query: str, found: list[tuple[Match, dict[str, Any]]]
) -> list[dict[str, Any]]:
    kept: list[dict[str, Any]] = [
        item | {"confidence": one.confidence, "score": one.score}
        for one, item in found
        if one.clears(body.min_confidence)
    ]
    if body.explain:
        compared = compare_words([(query, item["text"]) for item in kept], matcher.meanings)
        return [item | {"words": words} for item, words in zip(kept, compared, strict=True)]
    return kept
