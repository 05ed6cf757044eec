"""Fitting one row of FCT's tables, and scoring it. Results are kept in the cache."""

from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from benchmarks.papers.common import Score, only
from benchmarks.papers.fct_tasks import Task
from phrasevec.arrays import Floats, norms
from phrasevec.composers.features import FCT_TEMPLATES
from phrasevec.embedder import Analysis
from phrasevec.text.forest import Forest
from training.corpus.held_out import HeldOut
from training.build.workspace import Done, fingerprint
from training.build.pipeline import CorpusBuild
from training.composers.kinds import new_composer
from training.build.recipe import Composer, Kind, Step
from training.recipes.results import Examiner
from training.build.fitting import Student, phrases_for
from training.build.labelled import Tasks, parse_tasks

# The slides give no schedule. These are ours, one for all models of a task.
TASK_STEPS: dict[str, dict[str, Any]] = {
    "ranking": {"epochs": 3, "batch": 256, "rate": 3e-3, "word_pace": 0.3},
    "binary": {"epochs": 3, "batch": 256, "rate": 3e-3, "word_pace": 0.3},
    "choice": {"epochs": 5, "batch": 64, "rate": 3e-3, "word_pace": 0.3},
}
LANGUAGE_MODEL = Step(objectives=["nce"], epochs=1, batch=1024, rate=3e-3, word_pace=0.1)
AUTOENCODER = Step(objectives=["reconstruction"], epochs=1, batch=1024, rate=3e-3)


class Row(NamedTuple):
    kind: Kind
    training: Literal["none", "task", "reconstruction", "LM", "LM, then task", "LM, then both"] = "task"
    tuned: bool = True
    dim: int = 200
    templates: Sequence[str] = FCT_TEMPLATES


class Reduced(Examiner):
    """Parses with the whole vectors, and composes their projections."""

    axes: Floats

    def _analysis(self, texts: Sequence[str]) -> Analysis:
        forest, vectors = super()._analysis(texts)
        return Analysis(forest, vectors @ self.axes)


class Experiment:
    def __init__(self, build: CorpusBuild, tasks: Sequence[Task]) -> None:
        self.build, self.tasks = build, tasks
        self._examiners: dict[int, Reduced] = {}

    def run(self, row: Row, tasks: Sequence[Task]) -> dict[str, Score]:
        """Each task gets a model of its own, as in the paper."""
        scores: dict[str, Score] = {}
        for task in tasks:
            inputs = [self._key, row, task, TASK_STEPS[task.objective], LANGUAGE_MODEL, AUTOENCODER]
            name = f"{row.kind} {row.training} {task.objective}"
            scores |= self.build.workspace.stage(name, inputs, partial(self._score, row, task)).value
        return scores

    def examiner(self, dim: int) -> Reduced:
        """Fewer dimensions are the vectors' principal ones, which spares a run of skip-gram for each."""
        if dim not in self._examiners:
            rows = self.build.table.value.rows
            axes = np.eye(dim) if dim == rows.shape[1] else np.linalg.eigh(rows.T @ rows).eigenvectors[:, -dim:]
            self._examiners[dim] = Reduced(*self.build.first_reader.value, self.build.description)
            self._examiners[dim].axes = (axes / norms(rows @ axes).mean()).astype(np.float32)
        return self._examiners[dim]

    @cached_property
    def _key(self) -> str:
        return fingerprint(self.build.first_reader.key, self.build.recipe.windows, [t.training for t in self.tasks])

    @cached_property
    def examples(self) -> dict[str, Tasks]:
        """The official train splits, whole, though PPDB's shares phrases with its test split."""
        vocabulary, parser = self.build.first_reader.value
        description = self.build.description
        return {t.objective: parse_tasks(t.labelled(), parser, vocabulary, description, HeldOut()) for t in self.tasks}

    @cached_property
    def _language_model(self) -> Done[Student]:
        phrases = [phrases_for("ranking", only(tasks=tasks)) for tasks in self.examples.values()]
        student = self._student(Row("fct"), [self.build.contexts.windows.phrases, *phrases])
        return self.build.step("language model", Done(student, self._key), LANGUAGE_MODEL)

    @cached_property
    def _autoencoder(self) -> Done[Student]:
        student = self._student(Row("rnn", "reconstruction"), [])
        return self.build.step("autoencoder", Done(student, self._key), AUTOENCODER)

    def _student(self, row: Row, phrases: Sequence[Forest]) -> Student:
        start = "thesis" if row.training == "reconstruction" else "sum"
        settings = Composer(name=row.kind, kind=row.kind, start=start, templates=[*row.templates], steps=[AUTOENCODER])
        words = self.build.table.value.rows @ self.examiner(row.dim).axes
        return Student(new_composer(settings, row.dim, self.build.inventory, phrases), words)

    def fit(self, row: Row, task: Task) -> Student:
        examples = only(tasks=self.examples[task.objective], contexts=self.build.contexts)
        if row.training == "reconstruction":
            return self._autoencoder.value
        if row.training.startswith("LM"):
            student = self._language_model.value
        else:
            student = self._student(row, [phrases_for(task.objective, examples)])
        if row.training in ("none", "LM"):
            return student
        step = Step(objectives=[task.objective], **TASK_STEPS[task.objective])
        if not row.tuned:
            step = step.model_copy(update={"word_pace": 0})
        if row.training == "LM, then both":
            step = step.model_copy(update={"objectives": [task.objective, "nce"]})
        return student.after(step, examples, row.kind)

    def _score(self, row: Row, task: Task, _: Path) -> dict[str, Score]:
        encode = self.examiner(row.dim).encoder(self.fit(row, task))
        return {name: Score.of(figure) for name, figure in task.figures(encode).items()}
