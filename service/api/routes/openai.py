"""/v1: the embedding routes that OpenAI's clients call."""

import orjson
from starlette.responses import Response

from service.api.errors import ApiError
from service.api.requests.context import Context
from service.api.requests.encoding import encode_vectors, json_response, list_items, vector_bytes
from service.api.schemas.openai import EmbeddingsRequest, ListedModel, ModelList


async def embeddings(context: Context, body: EmbeddingsRequest) -> Response:
    """One unit vector for each input."""
    embedder, encoding = context.embedder, body.encoding_format or "float"
    if body.dimensions not in (None, embedder.dim):
        message = f"this model's vectors have {embedder.dim} dimensions, and cannot be cut; leave dimensions out"
        raise ApiError(400, "unsupported_dimensions", message, param="dimensions")
    composer = embedder.choose(body.composer or (body.model if body.model in embedder.composers else None))
    batch = await context.read(body.input, "input[{}]")
    context.charge(reply_bytes=len(batch) * vector_bytes(embedder.dim, encoding))
    parts = []
    for part in batch.slices():
        vectors = encode_vectors(await context.service.batcher.compose(batch[part], composer, normalize=True), encoding)
        data = [{"object": "embedding", "index": i, "embedding": one} for i, one in enumerate(vectors, part.start)]
        parts.append(orjson.Fragment(list_items(data)))
    usage = {"prompt_tokens": context.reader.tokens, "total_tokens": context.reader.tokens}
    return json_response(
        {"object": "list", "data": parts, "model": embedder.model_id, "composer": composer, "usage": usage}
    )


async def models(context: Context) -> Response:
    """The model, and each of its composers."""
    names = dict.fromkeys([context.embedder.description.name, *context.embedder.composers])
    return json_response(ModelList(data=[ListedModel(id=name) for name in names]).model_dump())
