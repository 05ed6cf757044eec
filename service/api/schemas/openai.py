"""The requests and replies of the routes that OpenAI's clients call."""

from typing import Annotated, Any, Literal, TypeAlias

from fastapi import Path
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from service.api.errors import ApiError
from service.api.schemas.base import ComposerName, Strict, example

ModelId: TypeAlias = Annotated[str, Path(openapi_examples={"add": {"value": "add"}})]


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
    composer: ComposerName = None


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
