"""The keys of a recipe whose words and targets come from teachers."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat

from training.settings import Section


class Teacher(Section):
    model: str
    precision: Literal["float32", "bfloat16"] = "float32"
    weight: PositiveFloat = 1  # its vector's length beside the others'


class Space(Section):
    static_vectors: str = "en_core_web_lg"  # a spaCy model, by name or folder
    # The static vector's length beside the teachers' weights.
    static_in_words: NonNegativeFloat = 0.65
    static_in_phrases: NonNegativeFloat = 0.4
    whitening: Annotated[float, Field(ge=0, le=1)] = 0.4
    spelling_in_rare_words: NonNegativeFloat = 0.5
    words_in_phrases: NonNegativeFloat = 0.15  # the sum of a phrase's own rows, added to its target
    rarity: NonNegativeFloat = 0.6  # a row's length grows as this power of the logarithm of its word's rank


class PhraseCounts(Section):
    """How many phrases of each kind get a target."""

    mined: dict[str, NonNegativeInt] = {"noun": 60_000, "name": 20_000, "verb-object": 15_000}
    fragments: NonNegativeInt = 15_000
    reversed: NonNegativeInt = 10_000
    joined: NonNegativeInt = 0  # these alone need no teacher
