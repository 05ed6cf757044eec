"""The replies of the status routes."""

from typing import Literal

from pydantic import BaseModel, Field

from service.settings import Limits


class Status(BaseModel):
    status: Literal["ok"] = "ok"


class Info(BaseModel):
    version: str
    model: str
    name: str
    fingerprint: str
    scorer: str
    dim: int
    composers: list[str]
    default_composer: str
    splits_text: bool
    vocabulary_size: int
    lexicon_size: int
    tags: list[str]
    relations: list[str]
    rules: dict[str, int] = Field(description="The version of each rule in code that decides a vector.")
    limits: Limits
