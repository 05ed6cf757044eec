"""/v1: the embedding routes that OpenAI's clients call."""

from typing import Annotated, Any, Literal

import orjson
from fastapi import APIRouter, Response
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from service.api.call import ThisCall
from service.api.encoding import encode_vectors, list_items, vector_bytes
from service.api.errors import ApiError, json_response
from service.api.json_route import JsonRoute
from service.api.schemas import Composer, Strict, example
from service.arrays import unit
from service.embedder import batches

router = APIRouter(tags=["OpenAI"])
_with_body = APIRouter(route_class=JsonRoute)


def _texts(given: Any) -> Any:
    if isinstance(given, str):
        return [given]
    if isinstance(given, list) and given and type(given[0]) in (int, list):
        message = (
            "input holds token ids, which only OpenAI's tokeniser can read; send text."
            " In LangChain, pass check_embedding_ctx_length=False to OpenAIEmbeddings"
        )
        raise ApiError(400, "token_ids_unsupported", message, param="input")
    return given


class EmbeddingsRequest(Strict):
    model_config = example(input=["medicinal products", "fight war"], model="phrasevec") | ConfigDict(extra="ignore")
    list_limits = {"input": "max_phrases"}

    input: Annotated[
        list[str], Field(min_length=1, fail_fast=True), BeforeValidator(_texts, json_schema_input_type=str | list[str])
    ]
    model: str | None = Field(None, description="A composer's name selects it. Any other name means the default.")
    encoding_format: Literal["float", "base64"] | None = None
    dimensions: int | None = Field(None, description="Only the model's own is accepted.")
    user: str | None = Field(None, description="Ignored.")
    composer: Composer = None


class Embedding(BaseModel):
    object: Literal["embedding"]
    index: int
    embedding: list[float] | str


class Usage(BaseModel):
    prompt_tokens: int
    total_tokens: int


class EmbeddingsReply(BaseModel):
    object: Literal["list"]
    data: list[Embedding]
    model: str = Field(description="The model's name and fingerprint, whatever name was asked for.")
    composer: str
    usage: Usage


class ListedModel(BaseModel):
    id: str
    object: Literal["model"] = "model"
    created: int = 0
    owned_by: str = "phrasevec"


class ModelList(BaseModel):
    object: Literal["list"] = "list"
    data: list[ListedModel]


@_with_body.post("/v1/embeddings", response_model=EmbeddingsReply)
async def embeddings(body: EmbeddingsRequest, call: ThisCall) -> Response:
    """One unit vector for each input."""
    embedder, encoding = call.embedder, body.encoding_format or "float"
    if body.dimensions not in (None, embedder.dim):
        message = f"this model's vectors have {embedder.dim} dimensions, and cannot be cut; leave dimensions out"
        raise ApiError(400, "unsupported_dimensions", message, param="dimensions")
    composer = embedder.choose(body.composer or (body.model if body.model in embedder.composers else None))
    phrases = await call.read(body.input, "input[{}]")
    call.charge(reply_bytes=len(phrases) * vector_bytes(embedder.dim, encoding))
    parts = []
    for part in batches(phrases):
        vectors = encode_vectors(unit(await call.state.batcher.compose(phrases[part], composer)), encoding)
        data = [{"object": "embedding", "index": i, "embedding": one} for i, one in enumerate(vectors, part.start)]
        parts.append(orjson.Fragment(list_items(data)))
    usage = {"prompt_tokens": call.reader.tokens, "total_tokens": call.reader.tokens}
    return json_response(
        {"object": "list", "data": parts, "model": embedder.model_id, "composer": composer, "usage": usage}
    )


router.include_router(_with_body)


@router.get("/v1/models")
async def models(call: ThisCall) -> ModelList:
    """The model, and each of its composers."""
    names = dict.fromkeys([call.embedder.description.name, *call.embedder.composers])
    return ModelList(data=[ListedModel(id=name) for name in names])
