"""POST /similarity"""

from fastapi import APIRouter, Response

from service.api.call import ThisCall
from service.api.json_route import JsonRoute
from service.api.schemas import SimilarityReply, SimilarityRequest
from service.arrays import cosines

router = APIRouter(route_class=JsonRoute)


@router.post("/similarity", response_model=SimilarityReply)
async def similarity(body: SimilarityRequest, call: ThisCall) -> Response:
    """The cosine of each pair, or of one source with each candidate."""
    composer = call.embedder.choose(body.composer)
    if body.source is not None and body.candidates is not None:
        left = await call.read([body.source], "source")
        right = await call.read(body.candidates, "candidates[{}]")
    else:
        left, right = [
            await call.read([pair[side] for pair in body.pairs or ()], f"pairs[{{}}][{side}]") for side in (0, 1)
        ]

    # The source's unknown words are repeated for every candidate.
    unknown_left = [call.embedder.unknown(phrase) for phrase in left] * (len(right) // len(left))
    repeated_bytes = sum(len(word.encode()) + 3 for word in unknown_left[0]) * len(right) if len(left) == 1 else 0
    call.charge(reply_bytes=repeated_bytes + 20 * len(right))
    vectors = await call.compose(left + right, composer)

    def unknown() -> list[list[str]]:
        return [
            list(dict.fromkeys(words + call.embedder.unknown(phrase)))
            for words, phrase in zip(unknown_left, right, strict=True)
        ]

    scores = cosines(vectors[: len(left)], vectors[len(left) :])
    return call.reply(composer, scores=scores, unknown=await call.prepare("encode", unknown))
