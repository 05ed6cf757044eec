"""The recipe of a model that learns from a teacher. Paths are relative to the data folder."""

from typing import Annotated, Literal

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt

from phrasevec.model.manifest import Name
from training.learning.trainer import Schedule
from training.parser.fitting import ParserSettings
from training.pipeline.parsing import CorpusSettings
from training.settings import Section


class Teacher(Section):
    model: str
    precision: Literal["float32", "bfloat16"] = "float32"
    weight: PositiveFloat = 1  # its vector's length beside the others'


class Space(Section):
    dim: PositiveInt = 256
    static_vectors: str  # a spaCy model, by name or folder
    # The static vector's length beside the teachers' weights.
    static_in_words: NonNegativeFloat = 0.65
    static_in_phrases: NonNegativeFloat = 0.4
    whitening: Annotated[float, Field(ge=0, le=1)] = 0.4
    spelling_in_rare_words: NonNegativeFloat = 0.5
    words_in_phrases: NonNegativeFloat = 0.15  # the sum of a phrase's own rows, added to its target
    rarity: NonNegativeFloat = 0.6  # a row's length grows as this power of the logarithm of its word's rank


class Words(Section):
    count: PositiveInt
    language: str = "en"
    spelling_rows: PositiveInt = 24_000
    clusters: PositiveInt = 300


class Paraphrases(Section):
    files: list[str]
    taught: NonNegativeInt  # how many of their phrases the teacher is asked about


class Phrases(Section):
    """How many of each kind the teacher is asked about."""

    mined: dict[str, NonNegativeInt]
    fragments: NonNegativeInt
    reversed: NonNegativeInt
    one_word: NonNegativeInt  # from the train split of the PPDB bigram benchmark
    joined: NonNegativeInt = 0  # these alone need no teacher


class Losses(Section):
    targets: NonNegativeFloat = 5
    paraphrases: NonNegativeFloat = 0
    one_word: NonNegativeFloat = 0
    order: NonNegativeFloat = 0


class Composer(Schedule):
    name: Name
    kind: Literal["gated", "dependency", "fct", "add"]
    size: PositiveInt = 1  # hidden units, matrices or features
    word_pace: NonNegativeFloat = 0
    losses: Losses = Losses()


class DistilRecipe(Section):
    method: Literal["distil"]
    name: str
    corpus_files: list[str]
    benchmarks: str
    lexicon_words: PositiveInt = 50_000  # rarer ones are mostly names, which crowd out better neighbours
    lexicon_phrases: NonNegativeInt
    parser_shards: PositiveInt
    corpus: CorpusSettings = CorpusSettings()
    teachers: Annotated[list[Teacher], Field(min_length=1)]
    space: Space
    words: Words
    paraphrases: list[Paraphrases]
    phrases: Phrases
    parser: ParserSettings = ParserSettings()
    # The first is the default. It alone tunes the word table, which the others then share.
    composers: Annotated[list[Composer], Field(min_length=1)]
