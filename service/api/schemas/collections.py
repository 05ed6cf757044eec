"""The requests and replies of the collection routes."""

import re
from typing import Annotated, TypeAlias

from fastapi import Path
from pydantic import AfterValidator, BaseModel, Field

from service.api.schemas.base import NAME_PATTERN, ComposerName, Strict, example
from service.api.schemas.metadata import Metadata
from service.api.schemas.phrases import Token
from service.collections.items import Value


def _check_name(name: str) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        raise ValueError("a name is up to 64 of A-Z, a-z, 0-9, _, . and -, and starts with a letter or a digit")
    return name


CollectionName: TypeAlias = Annotated[
    str,
    Path(json_schema_extra={"pattern": NAME_PATTERN}, openapi_examples={"jobs": {"value": "jobs"}}),
    AfterValidator(_check_name),
]


class CreateRequest(Strict):
    model_config = example(composer=None)

    composer: ComposerName = None


class NewItem(Strict):
    id: str | None = Field(None, min_length=1, max_length=4096, description="Leave it out to use the text.")
    text: str
    tokens: list[Token] | None = Field(None, fail_fast=True, description="Composed in place of the text.")
    metadata: Metadata = Field(default_factory=dict)


class ItemsRequest(Strict):
    model_config = example(
        items=[{"id": "2512", "text": "software developer", "metadata": {"field": "IT"}}, {"text": "head chef"}]
    )
    list_limits = {"items": "max_candidates"}

    items: list[NewItem] = Field(min_length=1, fail_fast=True)
    composer: ComposerName = None


class DeleteRequest(Strict):
    model_config = example(ids=["2512"])
    list_limits = {"ids": "max_candidates"}

    ids: list[str] = Field(min_length=1, fail_fast=True)
    composer: ComposerName = None


class CollectionReply(BaseModel):
    name: str
    count: int
    composer: str


class WrittenReply(BaseModel):
    created: int
    replaced: int
    warnings: list[str] | None = Field(None, description="Tags and relations that the model does not have, if any.")


class DeletedReply(BaseModel):
    deleted: int


class StoredItem(BaseModel):
    id: str
    text: str
    metadata: dict[str, Value]
    tokens: list[Token] | None = None


class ItemsPage(BaseModel):
    items: list[StoredItem]
    next_cursor: str | None = Field(description="Null on the last page.")
