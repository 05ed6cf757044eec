"""The recipe of a model that learns from a corpus alone, with no teacher."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeAlias, TypeVar

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from phrasevec.composers.features import FCT_TEMPLATES
from phrasevec.errors import UserError, excerpt
from phrasevec.model.manifest import Name
from training.corpus.sources import read_lines
from training.fct.windows import WindowSettings
from training.learning.trainer import Schedule
from training.parser.fitting import ParserSettings
from training.pipeline.parsing import CorpusSettings
from training.settings import Section
from training.thesis.observed import CountingSettings
from training.vectors.skipgram import SkipGramSettings

S = TypeVar("S", bound=Section)

BUILT_IN = ("thesis", "fct")
EVALUATED_ONLY = ("weighted-add", "mult", "dilation", "lexfunc", "fulllex")

Kind: TypeAlias = Literal[
    "dependency", "tag-rnn", "rnn", "fulladd",
    "fct", "wsum", "add",
    "gated",
    "weighted-add", "mult", "dilation", "lexfunc", "fulllex",
]  # fmt: skip
ObjectiveName: TypeAlias = Literal["targets", "nce", "hierarchical", "reconstruction", "ranking", "binary", "choice"]


class Words(Section):
    source: Literal["counts", "skipgram"] = "skipgram"  # unless the user brings vectors
    dim: int = Field(default=200, ge=2, le=4096)
    most: PositiveInt = 100_000
    spelling_rows: PositiveInt = 24_000
    clusters: int = Field(default=300, ge=1, le=20_000)

    def dim_for(self, tokens: int) -> int:
        """A small corpus cannot fill many dimensions: 20,000 tokens get 35, and 640,000 get 200."""
        return min(self.dim, max(16, round(tokens**0.5 / 4)))


class Step(Schedule):
    """Objectives of one step are fitted jointly. An epoch is a pass over the first."""

    objectives: Annotated[list[ObjectiveName], Field(min_length=1)]
    word_pace: NonNegativeFloat = 0  # the words' rate as a share of the composer's; 0 freezes them
    temperature: PositiveFloat = 0.1
    cosine: bool = True  # as the service scores; the paper scores by dot product

    @model_validator(mode="after")
    def _words_hold_still(self) -> Self:
        if self.word_pace and "reconstruction" in self.objectives:
            raise ValueError("reconstruction needs frozen words; set word_pace to 0")
        return self


class Composer(Section):
    name: Name
    kind: Kind
    steps: list[Step] = []
    start: Literal["sum", "thesis"] = "sum"  # of a matrix
    size: PositiveInt | None = None  # the most matrices, features, words or hidden units
    templates: list[str] = list(FCT_TEMPLATES)
    seed: NonNegativeInt = 0

    @model_validator(mode="after")
    def _can_be_fitted(self) -> Self:
        if unknown := [template for template in self.templates if template not in FCT_TEMPLATES]:
            raise ValueError(f"no template {excerpt(unknown[0])}; choose from {', '.join(FCT_TEMPLATES)}")
        if not self.steps and self.kind not in ("add", "mult"):
            raise ValueError(f"a composer of kind {self.kind} needs steps")
        return self

    @property
    def is_served(self) -> bool:
        return self.kind not in EVALUATED_ONLY

    @property
    def tunes_words(self) -> bool:
        return any(step.word_pace for step in self.steps)


class CorpusRecipe(Section):
    method: Literal["corpus"]
    name: Name
    splits_text: bool | None = None  # found from the corpus
    lexicon_phrases: NonNegativeInt = 30_000
    parser_shards: PositiveInt = 3
    corpus: CorpusSettings = CorpusSettings()
    words: Words = Words()
    counting: CountingSettings = CountingSettings()
    skipgram: SkipGramSettings = SkipGramSettings()
    windows: WindowSettings = WindowSettings()
    parser: ParserSettings = ParserSettings(epochs=2, batch=256, rate=6e-3, least_steps=400)
    composers: Annotated[list[Composer], Field(min_length=1)]

    @model_validator(mode="after")
    def _share_one_table(self) -> Self:
        first, *others = self.composers
        if len({composer.name.lower() for composer in self.composers}) < len(self.composers):
            raise ValueError("two composers have the same name")
        if not first.is_served:
            raise ValueError(f"the first composer is the default, but {first.kind} is only evaluated, never served")
        if tuning := [composer.name for composer in others if composer.tunes_words]:
            raise ValueError(f"composers share their words, so only the first may have a word_pace, not {tuning[0]}")
        return self

    @property
    def objectives(self) -> set[ObjectiveName]:
        return {name for composer in self.composers for step in composer.steps for name in step.objectives}


def read_recipe(name: str) -> dict[str, Any]:
    """The fields of a built-in recipe or of a file. `extends` names a built-in one for those that a file leaves out."""
    path = Path(__file__).with_name(f"{name}.toml") if name in BUILT_IN else Path(name)
    if not path.is_file():
        raise UserError(f"no recipe {name}; give {', '.join(BUILT_IN)} or a TOML file")
    try:
        fields = tomllib.loads("".join(read_lines(path)))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"{name} is not valid TOML: {error}") from None
    if (parent := fields.pop("extends", None)) is None:
        return fields
    if parent not in BUILT_IN:
        raise UserError(f"{name}: extends must be one of {', '.join(BUILT_IN)}")
    return merged(read_recipe(parent), fields)


def merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A table keeps the keys that are not changed. A list is replaced whole."""
    return base | {
        key: base[key] | value if isinstance(value, dict) and isinstance(base.get(key), dict) else value
        for key, value in changes.items()
    }


def checked(kind: type[S], fields: dict[str, Any], name: str) -> S:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in fault["loc"]).lstrip(".")
        cause = "no such setting" if fault["type"] == "extra_forbidden" else fault["msg"].removeprefix("Value error, ")
        raise UserError(": ".join(filter(None, (name, place, cause)))) from None
