"""What a model folder says about itself."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from phrasevec.composers.joins import KeyedBy
from phrasevec.model.rules import FIRST_RULES, LATEST_RULES
from phrasevec.text.splitting import Splitter

FORMAT = 1
MANIFEST = "manifest.json"

# These become file names, so they cannot hold a path.
Name = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9][A-Za-z0-9_.-]{0,79}$")]


class TreeSpec(BaseModel):
    family: Literal["tree"] = "tree"
    keyed_by: KeyedBy


class WeightedSumSpec(BaseModel):
    family: Literal["weighted_sum"] = "weighted_sum"
    templates: list[str]


class GatedSpec(BaseModel):
    family: Literal["gated"] = "gated"


class GenericSpec(BaseModel):
    family: Literal["generic"] = "generic"


ComposerSpec = Annotated[TreeSpec | WeightedSumSpec | GatedSpec | GenericSpec, Field(discriminator="family")]


class Description(BaseModel):
    name: str
    splits_text: bool = True  # false for a language that the tokeniser cannot split
    multiword_tokens: dict[str, list[str]] = {}  # each with the words that it stands for
    tags: list[str]
    function_tags: list[str]
    relations: list[str]
    default_composer: str
    rules: dict[str, int] = LATEST_RULES

    def splitter(self) -> Splitter:
        return Splitter(splits_text=self.splits_text, multiword_tokens=self.multiword_tokens)


class Checksum(BaseModel):
    size: int
    sha256: str


class Manifest(Description):
    format: int
    tokeniser: int
    rules: dict[str, int] = FIRST_RULES  # the first folders did not name them
    composers: dict[Name, ComposerSpec]
    files: dict[Name, Checksum]
