"""One run of `build`: from the user's files to a model folder, and a table of results."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from phrasevec.errors import UserError
from phrasevec.tables.rows import Dialect
from training.corpus.sources import find_files
from training.evaluation.benchmarks import dev_and_test_texts
from training.evaluation.report import Report
from training.pairs import read_pairs
from training.pipeline.executors import open_workspace
from training.pipeline.publishing import check_destination, publish
from training.recipes.build import CorpusBuild
from training.recipes.planning import plan
from training.recipes.recipe import CorpusRecipe, checked, merged, read_recipe
from training.recipes.results import Examiner
from training.recipes.supervision import read_labelled
from training.vectors.files import read_vectors


@dataclass(frozen=True)
class Run:
    """The fields are the command's flags."""

    recipe: str
    out: Path
    corpus: Sequence[str]
    vectors: str | None
    pairs: Sequence[Path]
    choices: Sequence[Path]
    spacy_model: str | None
    data: Path | None
    test: Sequence[Path]
    benchmarks: Path | None
    columns: Sequence[str]
    dialect: Dialect
    cache: Path
    workers: int
    scheduler: str | None

    def finish(self) -> Report | None:
        changes = {"corpus": {"spacy_model": self.spacy_model}} if self.spacy_model else {}
        fields = merged(read_recipe(self.recipe), changes)
        check_destination(self.out)
        if fields.get("method") == "distil":
            self._distil(fields)
            return None
        return self._learn(checked(CorpusRecipe, fields, self.recipe))

    def _learn(self, recipe: CorpusRecipe) -> Report | None:
        if not self.corpus or self.data:
            raise UserError(f"the recipe {self.recipe} takes its text from --corpus" + ", not --data" * bool(self.data))
        # Every file but the corpus is read first, so that a fault in one costs no time.
        files = find_files(self.corpus)
        labelled = read_labelled(self.pairs, self.columns, self.choices, self.dialect)
        tests = {str(path): read_pairs(path, self.columns, self.dialect) for path in self.test}
        scored = [text for file in tests.values() for pair in file.phrases for text in pair]
        scored += dev_and_test_texts(self.benchmarks) if self.benchmarks else ()
        composers = plan(recipe, labelled, scoring=bool(scored))
        vectors = read_vectors(self.vectors) if self.vectors else None
        with open_workspace(self.cache, self.workers, self.scheduler) as workspace:
            stages = CorpusBuild(recipe, workspace, files, vectors, labelled, scored)
            model, students = stages.model(composers)
            publish(model, self.out)
            if not scored:
                return None
            examiner = Examiner(model.vocabulary, model.parser, model.description)
            encoders = {name: examiner.encoder(student) for name, student in students.items()}
            if "targets" in recipe.objectives:
                encoders.setdefault("corpus", examiner.corpus_encoder(stages.observed.value))
            return examiner.report(encoders, tests, self.benchmarks)

    def _distil(self, fields: dict[str, Any]) -> None:
        if self.corpus or self.vectors or self.pairs or self.choices or self.test or self.benchmarks:
            raise UserError(f"{self.recipe} is a distil recipe, which names its own files; give their folder as --data")
        try:
            from training.distil.build import DistilBuild
            from training.distil.recipe import DistilRecipe

            recipe = checked(DistilRecipe, fields, self.recipe)
            with open_workspace(self.cache, self.workers, self.scheduler) as workspace:
                publish(DistilBuild(recipe, self.data or Path(), workspace).model(), self.out)
        except ModuleNotFoundError as error:  # the teacher itself is imported only when a text is new to the cache
            raise UserError(f"{self.recipe} needs {error.name}; install phrasevec with its `teacher` extra") from None
