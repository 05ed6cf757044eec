"""POST /similarity"""

from starlette.responses import Response

from phrasevec.arrays import cosines
from phrasevec.text.batch import Batch
from service.api.requests.context import Context
from service.api.schemas.phrases import SimilarityRequest


async def similarity(context: Context, body: SimilarityRequest) -> Response:
    """The cosine of each pair, or of one source with each candidate."""
    composer = context.embedder.choose(body.composer)
    if body.source is not None and body.candidates is not None:
        left = await context.read([body.source], "source")
        right = await context.read(body.candidates, "candidates[{}]")
    else:
        left, right = [
            await context.read([pair[side] for pair in body.pairs or ()], f"pairs[{{}}][{side}]") for side in (0, 1)
        ]

    # The source's unknown words are repeated for every candidate.
    repeated = context.embedder.unknown(left)[0] if len(left) == 1 else ()
    context.charge(reply_bytes=(sum(len(word.encode()) + 3 for word in repeated) + 20) * len(right))
    vectors = await context.compose(Batch.concatenate([left, right]), composer)

    def unknown() -> list[list[str]]:
        sides = context.embedder.unknown(left) * (len(right) // len(left)), context.embedder.unknown(right)
        return [list(dict.fromkeys(first + second)) for first, second in zip(*sides, strict=True)]

    scores = cosines(vectors[: len(left)], vectors[len(left) :])
    return context.reply(composer, scores=scores, unknown=await context.prepare("encode", unknown))
