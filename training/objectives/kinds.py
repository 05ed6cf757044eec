"""Every objective that a recipe can name, and the examples that it learns from."""

from typing import Any, Literal, NamedTuple, TypeAlias

from training.objectives import (
    language_model,
    one_word,
    paraphrases,
    ratings,
    reconstruction,
    swaps,
    targets,
    tasks,
    word_order,
)
from training.objectives.base import Loss

ExampleKind: TypeAlias = Literal[
    "targets", "reversals", "swaps", "contexts", "bigrams", "paraphrases", "one_word", "rated", "questions"
]


class Kind(NamedTuple):
    loss: type[Loss[Any]]
    examples: ExampleKind


OBJECTIVES = {
    "targets": Kind(targets.SquaredError, "targets"),
    "cosine": Kind(targets.CosineDistance, "targets"),
    "order": Kind(word_order.WordOrder, "reversals"),
    "swaps": Kind(swaps.Swaps, "swaps"),
    "nce": Kind(language_model.NoiseContrast, "contexts"),
    "hierarchical": Kind(language_model.HierarchicalSoftmax, "contexts"),
    "reconstruction": Kind(reconstruction.Reconstruction, "bigrams"),
    "ranking": Kind(tasks.Ranking, "paraphrases"),
    "softmax": Kind(tasks.MultiLabelSoftmax, "paraphrases"),
    "paraphrases": Kind(paraphrases.Paraphrases, "paraphrases"),
    "one_word": Kind(one_word.OneWord, "one_word"),
    "binary": Kind(tasks.Binary, "rated"),
    "ratings": Kind(ratings.RatingOrder, "rated"),
    "choice": Kind(tasks.MultipleChoice, "questions"),
}
