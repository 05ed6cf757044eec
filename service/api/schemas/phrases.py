"""The requests and replies of the phrase routes."""

from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import BaseModel, Discriminator, Field, Tag, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from phrasevec.errors import InputError
from phrasevec.explain import ExplainedToken
from phrasevec.matching.explanation import WordsCompared
from phrasevec.word_notes import ReadAs
from service.api.schemas.base import NAME_PATTERN, ComposerName, Strict, example
from service.api.schemas.metadata import Filter
from service.api.schemas.validation import UNION_TAGS
from service.collections.items import Value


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


def _unless_all_text(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    """A list of strings is valid as it is, and asking the discriminator about each costs more than decoding it."""
    return given if isinstance(given, list) and set(map(type, given)) == {str} else validate(given)


Phrases: TypeAlias = Annotated[list[PhraseInput], Field(min_length=1, fail_fast=True), WrapValidator(_unless_all_text)]
Pair: TypeAlias = Annotated[list[PhraseInput], Field(min_length=2, max_length=2, fail_fast=True)]


class ComposeRequest(Strict):
    model_config = example(phrases=["medicinal products", "fight war"])
    list_limits = {"phrases": "max_phrases"}

    phrases: Phrases
    composer: ComposerName = None
    normalize: bool = True
    encoding: Literal["float", "base64"] = Field("float", description="Base64 holds little-endian float32.")
    explain: bool = Field(False, description="Add each phrase's parse and each word's weight.")


class SimilarityRequest(Strict):
    model_config = example(source="vast amount", candidates=["large quantity", "tax credit"])
    list_limits = {"pairs": "max_phrases", "candidates": "max_candidates"}

    pairs: Annotated[list[Pair], Field(min_length=1, fail_fast=True)] | None = None
    source: PhraseInput | None = None
    candidates: Phrases | None = None
    composer: ComposerName = None

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        given = self.pairs is not None, self.source is not None, self.candidates is not None
        if given not in ((True, False, False), (False, True, True)):
            raise ValueError("send either pairs, or a source with its candidates")
        return self


class SearchRequest(Strict):
    """The fields that choose a list to search."""

    list_limits = {"queries": "max_phrases", "candidates": "max_candidates"}

    queries: Phrases
    candidates: Phrases | None = Field(None, description="Search this list of your own.")
    collection: str | None = Field(None, pattern=NAME_PATTERN, description="Search this stored list.")
    filter: Filter | None = Field(None, description="In a collection, metadata to match. A list means any of.")
    group_by: str | None = Field(None, description="In a collection, keep the best item for each value of this key.")
    exclude_self: bool = Field(False, description="In your own list, leave out what has the query's normalised text.")
    composer: ComposerName = None

    def check_list_options(self) -> None:
        if self.collection is not None and self.candidates is not None:
            raise InputError("send either candidates or a collection", param="collection")
        for param in ("filter", "group_by") if self.collection is None else ():
            if getattr(self, param) is not None:
                raise InputError("only a collection's items have metadata; name a collection", param=param)


class NearestRequest(SearchRequest):
    """With neither `candidates` nor `collection`, the model's lexicon is searched."""

    model_config = example(queries=["software engineer"], k=5)

    k: int = Field(10, ge=1)
    min_score: float | None = Field(None, ge=-1, le=1)
    distinct: bool = Field(False, description="In the lexicon, leave out inflections and function-word variants.")


class MatchRequest(SearchRequest):
    """Send either `candidates` or `collection`."""

    model_config = example(queries=["Norvale Ltd"], candidates=["Corvale Ltd", "Norvale Limited"], explain=True)

    k: int = Field(1, ge=1)
    min_confidence: float | None = Field(None, ge=0, le=1, description="Leave out the matches that are less sure.")
    explain: bool = Field(False, description="Add which words were paired, and which were left over.")


class Reply(BaseModel):
    model: str = Field(description="The model's name and fingerprint. Compare vectors only where this is the same.")
    composer: str
    warnings: list[str] = Field(
        description="Tags and relations that the model does not have, and metadata keys that no item has."
    )


class Noted(BaseModel):
    unknown: list[str] = Field(description="Words outside the vocabulary, whose vectors come from their spelling.")
    read_as: list[ReadAs] = Field(description="Words that were read as others, such as abbreviations and typos.")


class Composed(Noted):
    vector: list[float] | str
    tokens: list[ExplainedToken] | None = None


class ComposeReply(Reply):
    dim: int
    results: list[Composed]


class SimilarityReply(Reply):
    scores: list[float]
    unknown: list[list[str]]
    read_as: list[list[ReadAs]]


class Neighbor(BaseModel):
    id: int | str = Field(description="A position, or in a collection the item's id.")
    text: str
    score: float
    metadata: dict[str, Value] | None = Field(None, description="Only from a collection.")


class Neighbors(Noted):
    neighbors: list[Neighbor]


class NearestReply(Reply):
    results: list[Neighbors]


class Matched(Neighbor):
    confidence: float = Field(description="The chance that this is the right answer, allowing that there may be none.")
    words: WordsCompared | None = Field(None, description="Only with `explain`.")


class Matches(Noted):
    matches: list[Matched] = Field(description="The most confident first.")


class MatchReply(Reply):
    scorer: str = Field(description="The name and fingerprint of the scorer that gave the confidences.")
    results: list[Matches]
