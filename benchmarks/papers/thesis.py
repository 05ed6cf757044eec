"""The thesis's table 3, with the published figures in brackets, and the fits that explain the differences."""

from pathlib import Path

import numpy as np

from benchmarks.markdown import print_table
from benchmarks.papers.common import Score, beside, flags, only, stages
from phrasevec.arrays import Ints, cosines
from training.evaluation.scoring import score, upper_bounds
from training.evaluation.tasks import Encode
from training.build.pipeline import CorpusBuild
from training.composers.kinds import new_composer
from training.build.recipe import Composer
from training.recipes.results import Examiner
from training.build.fitting import Student, Targets

SETS = ("ML-AN", "ML-NN", "ML-VO")
PUBLISHED = {
    "corpus": (36.2, 43.2, 21.5),
    "add": (44.2, 43.2, 40.4),
    "fulladd": (40.6, 42.0, 36.6),
    "rnn": (42.4, 41.6, 37.9),
    "dependency": (45.0, 46.4, 41.1),
    "upper bound": (53.9, 49.0, 50.5),
}


class Experiment:
    """The thesis's phrases are pairs of nouns, adjectives and verbs. One in twenty is kept back, to measure the fit."""

    def __init__(self, build: CorpusBuild, benchmarks: Path) -> None:
        self.build, self._benchmarks = build, benchmarks
        self.examiner = Examiner(*build.first_reader.value, build.description)
        phrases, description = build.targets.phrases, build.description
        phrasal = np.array([tag in build.census.value.classes.phrasal for tag in description.tags] + [False])
        usable = phrasal[phrases.tags] & (phrases.relations < len(description.relations))
        rows = np.random.default_rng(0).permutation(np.flatnonzero(usable.reshape(-1, 2).all(axis=1)))
        self.unseen, self.training = (self._select(part) for part in np.split(rows, [len(rows) // 20]))

    def scores(self, encode: Encode) -> list[Score]:
        return [Score.of(score(name, encode, self._benchmarks)) for name in SETS]

    def run(self, settings: Composer) -> tuple[list[Score], float, int]:
        """The benchmarks' scores, the mean cosine with the targets that were kept back, and the epochs taken."""

        def make(_: Path) -> tuple[list[Score], float, int]:
            words = self.build.table.value.rows
            composer = new_composer(settings, words.shape[1], self.build.inventory, [self.training.phrases])
            student = Student(composer, words)
            for step in settings.steps:
                student = student.after(step, only(targets=self.training), settings.name)
            composed, _back = student.composer.forward(self.unseen.phrases, words[self.unseen.phrases.words])
            fit = float(cosines(composed, self.unseen.vectors).mean())
            return self.scores(self.examiner.encoder(student)), fit, len(student.losses)

        return self.build.workspace.stage(f"table 3 {settings.name}", [self.build.first_reader.key, settings], make)[0]

    def _select(self, rows: Ints) -> Targets:
        phrases, vectors, repeats = self.build.targets
        return Targets(phrases.select(rows), vectors[rows], repeats[rows])


def main() -> None:
    arguments = flags(__doc__).parse_args()
    with stages("thesis", arguments) as build:
        experiment = Experiment(build, arguments.benchmarks)
        results = {composer.name: experiment.run(composer) for composer in build.recipe.composers}
        observed = experiment.examiner.corpus_encoder(build.observed.value)
        for composer in (each for each in build.recipe.composers if each.kind in ("dependency", "rnn")):
            for penalty in (1e-5, 1e-3):
                steps = [step.model_copy(update={"penalty": penalty}) for step in composer.steps]
                results[f"{composer.name}, lambda {penalty}"] = experiment.run(
                    composer.model_copy(update={"steps": steps})
                )

        rows = [("corpus", [found.value for found in experiment.scores(observed)], "", "")]
        rows += [
            (name, [found.value for found in scores], f"{fit:.3f}", str(epochs or ""))
            for name, (scores, fit, epochs) in results.items()
        ]
        rows.append(("upper bound", [bound.value for bound in upper_bounds(arguments.benchmarks).values()], "", ""))
        print_table(
            ["Model", *SETS, "Cosine with unseen targets", "Epochs"],
            ([name, *map(beside, values, PUBLISHED.get(name, [None] * 3)), *rest] for name, values, *rest in rows),
            "Table 3",
        )
        contrasts = [("dependency", other) for other in ("rnn", "fulladd", "add")]
        contrasts.append(("dependency, lambda 0.001", "rnn, lambda 0.001"))
        print_table(
            ["", *SETS],
            ([f"{a} less {b}", *map(Score.minus, results[a][0], results[b][0])] for a, b in contrasts),
            "Differences, with 95% intervals",
        )
        counts = experiment.training.repeats
        print(f"\n{len(counts):,} phrases, seen from {counts.min():.0f} times; the median is {np.median(counts):.0f}")
        for name in SETS:
            figure = score(name, observed, arguments.benchmarks)
            known = figure.coverage(experiment.examiner.is_known)
            seen = figure.coverage(lambda text: bool(observed([text]).any()))
            print(f"{name}: {known:.0f}% of pairs have a row for every word, {seen:.0f}% a vector for both phrases")


if __name__ == "__main__":
    main()
