"""From labelled lists to a scorer's folder, with figures from lists that each measured scorer never saw."""

import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from zlib import crc32

import numpy as np
import orjson

from phrasevec.arrays import Floats, Ints, offsets_of
from phrasevec.errors import UserError
from phrasevec.matching.scorer import Scorer, write_scorer
from phrasevec.model.contents import ModelContents
from phrasevec.model.manifest import MANIFEST
from phrasevec.progress import say, track
from training.matching.examples import Examples, Featuriser, weakened
from training.matching.figures import Outcome, family_figures
from training.matching.fitting import ScorerSettings, fit_scorer
from training.matching.lists import Task
from training.matching.variations import Variation, Version, variations

HELD_OUT = "held-out.json"

_WEAK_MODEL_WORDS = 2000


def build_scorer(
    model: ModelContents, tasks: Sequence[Task], phrase_lists: Mapping[str, Sequence[str]], out: Path, folds: int
) -> None:
    if out.exists() and not (out / "pair.onnx").exists() and (out.is_file() or any(out.iterdir())):
        raise UserError(f"{out} exists and is not a scorer's folder; choose a new or empty folder")
    varied = variations(tasks, phrase_lists)
    usual, weak = Featuriser(model), Featuriser(weakened(model, _WEAK_MODEL_WORDS))
    featurised = ((weak if one.version is Version.WEAK_MODEL else usual)(one.task) for one in track(varied, "features"))
    examples, settings = Examples.concatenate(list(featurised)), ScorerSettings()
    weights = np.array([one.weight for one in varied for _ in one.task.queries], np.float32)
    figures = _cross_validate(varied, examples, weights, _folds(varied, tasks, folds), settings) if folds > 1 else {}
    graphs = fit_scorer(examples, weights, np.arange(len(weights)), settings)

    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as draft:
        write_scorer("phrasevec-scorer", *graphs, Path(draft))
        Path(draft, HELD_OUT).write_bytes(orjson.dumps(figures, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE))
        for file in sorted(Path(draft).iterdir(), key=lambda file: file.name == MANIFEST):
            file.replace(out / file.name)
    for family, row in figures.items():
        say(f"held out, {family}: {', '.join(f'{name} {value}' for name, value in row.items())}")
    say(f"wrote {Scorer.load(out).id} to {out}")


def _folds(varied: Sequence[Variation], tasks: Sequence[Task], count: int) -> Ints:
    """Of each query. Whole lists are held out; in a family with too few, all the queries that share an answer."""
    names: dict[str, list[str]] = {}
    for task in tasks:
        names.setdefault(task.family, []).append(task.name)
    return np.array(
        [
            family.index(task.name) % count if len(family) >= count else crc32(min(query.keys).encode()) % count
            for task, *_ in varied
            for family in [names.get(task.family, [])]
            for query in task.queries
        ]
    )


def _cross_validate(
    varied: Sequence[Variation], examples: Examples, weights: Floats, folds: Ints, settings: ScorerSettings
) -> dict[str, dict[str, float | None]]:
    is_right, sureness = np.zeros(len(folds), bool), np.zeros(len(folds))
    if len(np.unique(folds)) < 2:
        raise UserError("there are too few answers to hold some out; give more labelled rows, or --folds 0")
    for fold in np.unique(folds):
        scorer = Scorer(*fit_scorer(examples, weights, np.flatnonzero(folds != fold), settings))
        held = examples.select(np.flatnonzero(folds == fold))
        confidences = scorer.confidences(held.pairs, held.rivals, held.layout)
        best = np.lexsort((-confidences, held.layout.phrases))[held.layout.offsets[:-1]]
        is_right[folds == fold], sureness[folds == fold] = held.is_right[best], confidences[best]

    outcomes: dict[Version, dict[str, list[Outcome]]] = {version: {} for version in Version}
    for (task, version, _), start in zip(varied, offsets_of([len(one.task.queries) for one in varied]), strict=False):
        span = slice(start, start + len(task.queries))
        outcomes[version].setdefault(task.family, []).append(Outcome(task, is_right[span], sureness[span]))
    missing = outcomes[Version.ANSWERS_MISSING]
    return {family: family_figures(whole, missing[family]) for family, whole in outcomes[Version.WHOLE].items()}
