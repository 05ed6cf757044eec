"""A composer in training, and the objectives that a recipe's step sets it."""

from copy import deepcopy
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.errors import UserError
from phrasevec.text.forest import Forest
from training.composers.base import Composer, Encoder
from training.fct.huffman import huffman_codes
from training.fct.windows import Windows
from training.learning.param import Param, zeros
from training.learning.trainer import Objective, fit
from training.objectives.language_model import HierarchicalSoftmax, NoiseContrast
from training.objectives.reconstruction import Reconstruction
from training.objectives.squared_error import SquaredError
from training.objectives.tasks import Binary, MultipleChoice, Ranking, Scorer
from training.recipes.recipe import ObjectiveName, Step
from training.recipes.supervision import Tasks

_LEAST_STEPS_AN_EPOCH = 20
_SMALLEST_BATCH = 16


class Targets(NamedTuple):
    phrases: Forest
    vectors: Floats
    repeats: Floats


class Contexts(NamedTuple):
    windows: Windows
    counts: Ints
    outputs: Floats | None  # where skip-gram left them
    negatives: int


class Examples(Protocol):
    """Each kind is gathered only if an objective asks for it."""

    @property
    def targets(self) -> Targets: ...
    @property
    def contexts(self) -> Contexts: ...
    @property
    def tasks(self) -> Tasks: ...


@dataclass
class Student:
    composer: Composer
    words: Floats
    extras: dict[ObjectiveName, list[Param]] = field(default_factory=dict)  # weights that only an objective has
    losses: list[float] = field(default_factory=list)  # by epoch, of the last step

    def after(self, step: Step, examples: Examples, name: str, checkpoint: Path | None = None) -> "Student":
        student = deepcopy(self)
        encode = Encoder(student.composer, Param(student.words, step.word_pace), tune_words=step.word_pace > 0)
        objectives = [student.objective(each, encode, step, examples) for each in step.objectives]
        params = encode.params + [param for each in step.objectives for param in student.extras.get(each, ())]
        batch = min(step.batch, max(_SMALLEST_BATCH, len(objectives[0]) // _LEAST_STEPS_AN_EPOCH))
        student.losses = fit(name, params, objectives, step.model_copy(update={"batch": batch}), checkpoint)
        return student

    def objective(self, name: ObjectiveName, encode: Encoder, step: Step, examples: Examples) -> Objective:
        count, dim = self.words.shape
        match name:
            case "targets":
                return SquaredError(encode, *examples.targets)
            case "nce":
                windows, counts, start, negatives = examples.contexts
                outputs = zeros(count, dim, pace=5) if start is None else Param(start.copy(), pace=2)
                outputs, biases = self.extras.setdefault(name, [outputs, zeros(count, 1, pace=2)])
                return NoiseContrast(encode, windows, outputs, biases, counts, negatives)
            case "hierarchical":
                windows, counts, *_ = examples.contexts
                outputs, biases = self.extras.setdefault(name, [zeros(count, dim, pace=5), zeros(count, 1, pace=2)])
                return HierarchicalSoftmax(encode, windows, outputs, biases, huffman_codes(counts))
            case "reconstruction":
                phrases = phrases_for(name, examples)
                decoder = Param(np.hstack([np.eye(dim, dtype=np.float32) / 2] * 2))
                return Reconstruction(encode, phrases, *self.extras.setdefault(name, [decoder, zeros(2 * dim)]))
        tasks = examples.tasks
        scorer = Scorer(encode, tasks.phrases, step.temperature, step.cosine)
        match name:
            case "ranking":
                return Ranking(scorer, tasks.paraphrases, tasks.rivals)
            case "binary":
                middle = np.median(scorer.pairs(tasks.rated[:: len(tasks.rated) // 2000 + 1])[0], keepdims=True)
                return Binary(
                    scorer, tasks.rated, tasks.labels, *self.extras.setdefault(name, [Param(middle, pace=10)])
                )
            case "choice":
                return MultipleChoice(scorer, tasks.questions)


def phrases_for(name: ObjectiveName, examples: Examples) -> Forest:
    """The phrases that an objective composes."""
    if name == "targets":
        phrases = examples.targets.phrases
    elif name in ("nce", "hierarchical", "reconstruction"):
        phrases = examples.contexts.windows.phrases
    else:
        phrases = examples.tasks.phrases
    lengths = phrases.layout.lengths
    phrases = phrases.select(np.flatnonzero(lengths == 2 if name == "reconstruction" else lengths > 1))
    if not len(phrases):
        raise UserError(f"the {name} objective has no phrase whose words all have vectors; give more data")
    return phrases
