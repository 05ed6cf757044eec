"""The requests and replies of the phrase routes."""

from typing import Annotated, Any, ClassVar, Literal, Self, TypeAlias

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

from service.api.metadata import Filter
from service.api.validation import UNION_TAGS
from service.collections.items import Value
from service.errors import excerpt
from service.explain import ExplainedToken

NAME_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,63}$"  # of a collection


class Strict(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)

    # For each list, the setting that limits its length. It is checked before the items are.
    list_limits: ClassVar[dict[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _stop_at_an_unknown_field(cls, data: Any) -> Any:
        """pydantic would describe each of a million."""
        known = cls.__pydantic_fields__
        if isinstance(data, dict) and cls.model_config["extra"] == "forbid" and not data.keys() <= known.keys():
            unknown = next(key for key in data if key not in known)
            raise ValueError(f"unknown field {excerpt(unknown)}; the fields are {', '.join(known)}")
        return data


def example(**body: Any) -> ConfigDict:
    return ConfigDict(json_schema_extra={"examples": [body]})


class Token(Strict):
    text: str
    pos: str | None = Field(None, max_length=64, description="A universal tag, such as NOUN.")
    head: int | None = Field(None, description="Numbered as in CoNLL-U: from 1, and 0 for the root.")
    relation: str | None = Field(None, max_length=64)
    weight: float | None = Field(None, description="Ignored, so that what `explain` returns can be sent back.")


class Tokens(Strict):
    tokens: list[Token] = Field(fail_fast=True)


_KINDS = dict(zip((str, dict), UNION_TAGS, strict=True))
PhraseInput: TypeAlias = Annotated[
    Annotated[str, Tag(_KINDS[str])] | Annotated[Tokens, Tag(_KINDS[dict])],
    Discriminator(
        lambda value: _KINDS.get(type(value)),
        custom_error_type="phrase_type",
        custom_error_message='a phrase is a string or {"tokens": [...]}',
    ),
]
Phrases: TypeAlias = Annotated[list[PhraseInput], Field(min_length=1, fail_fast=True)]
Pair: TypeAlias = Annotated[list[PhraseInput], Field(min_length=2, max_length=2, fail_fast=True)]
Composer: TypeAlias = Annotated[str | None, Field(description="One of those in /info. Leave it out for the default.")]


class ComposeRequest(Strict):
    model_config = example(phrases=["medicinal products", "fight war"])
    list_limits = {"phrases": "max_phrases"}

    phrases: Phrases
    composer: Composer = None
    normalize: bool = True
    encoding: Literal["float", "base64"] = Field("float", description="Base64 holds little-endian float32.")
    explain: bool = Field(False, description="Add each phrase's parse and each word's weight.")


class SimilarityRequest(Strict):
    model_config = example(source="vast amount", candidates=["large quantity", "tax credit"])
    list_limits = {"pairs": "max_phrases", "candidates": "max_candidates"}

    pairs: Annotated[list[Pair], Field(min_length=1, fail_fast=True)] | None = None
    source: PhraseInput | None = None
    candidates: Phrases | None = None
    composer: Composer = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        given = self.pairs is not None, self.source is not None, self.candidates is not None
        if given not in ((True, False, False), (False, True, True)):
            raise ValueError("send either pairs, or a source with its candidates")
        return self


class NearestRequest(Strict):
    model_config = example(queries=["software engineer"], k=5)
    list_limits = {"queries": "max_phrases", "candidates": "max_candidates"}

    queries: Phrases
    k: int = Field(10, ge=1)
    min_score: float | None = Field(None, ge=-1, le=1)
    candidates: Phrases | None = Field(None, description="Search these instead of the model's lexicon.")
    collection: str | None = Field(None, pattern=NAME_PATTERN, description="Search this instead of the lexicon.")
    filter: Filter | None = Field(None, description="In a collection, metadata to match. A list means any of.")
    group_by: str | None = Field(None, description="In a collection, keep the best item for each value of this key.")
    distinct: bool = Field(False, description="In the lexicon, leave out inflections and function-word variants.")
    exclude_self: bool = Field(False, description="In your own list, leave out what has the query's normalised text.")
    composer: Composer = None


class Reply(BaseModel):
    model: str = Field(description="The model's name and fingerprint. Compare vectors only where this is the same.")
    composer: str
    warnings: list[str] = Field(description="Tags and relations that the model does not have.")


class Composed(BaseModel):
    vector: list[float] | str
    unknown: list[str] = Field(description="Words outside the vocabulary, whose vectors come from their spelling.")
    tokens: list[ExplainedToken] | None = None


class ComposeReply(Reply):
    dim: int
    results: list[Composed]


class SimilarityReply(Reply):
    scores: list[float]
    unknown: list[list[str]]


class Neighbor(BaseModel):
    id: int | str = Field(description="A position, or in a collection the item's id.")
    text: str
    score: float
    metadata: dict[str, Value] | None = Field(None, description="Only from a collection.")


class Neighbors(BaseModel):
    neighbors: list[Neighbor]
    unknown: list[str]


class NearestReply(Reply):
    results: list[Neighbors]


class ErrorDetail(BaseModel):
    message: str
    type: str
    param: str | None
    code: str


class ErrorReply(BaseModel):
    error: ErrorDetail
