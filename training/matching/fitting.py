"""Fitting the scorer's networks in turn. Each reads what the earlier ones make of the same examples."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import NonNegativeFloat, PositiveInt

from phrasevec.arrays import Bools, Floats, Ints, offsets_of, sigmoid
from phrasevec.matching.comparison import Comparison
from phrasevec.matching.confidence import FEWEST_FOR_A_RATE, answer_features, estimate_rate
from phrasevec.matching.duplicates.evidence import PLAUSIBLE_LOGIT, FirstRound, ListEvidence
from phrasevec.matching.features import Features
from phrasevec.matching.ranking import list_features, summarise
from phrasevec.matching.scorer import Network, StoredNetwork, stacked
from phrasevec.text.forest import Layout
from training.learning.trainer import Schedule, fit
from training.matching.examples import TableExamples, TaskExamples
from training.matching.lists import Task
from training.matching.network import ChoiceLoss, Choices, Inputs, ScorerNetwork, export_mean
from training.matching.variations import Variation, Version

_PAIRS_A_BATCH = 1024
_TRUE_RATE_WEIGHT = 0.3  # a caller may give the rate, which is otherwise estimated
_TASKS_AMONG_TABLES = 2.0


class ScorerSettings(Schedule):
    epochs: PositiveInt = 4
    least_steps: int = 300
    hidden: PositiveInt = 64
    networks: PositiveInt = 2
    decay: NonNegativeFloat = 0.25


class Lesson(NamedTuple):
    """Some lists of pairs for one network."""

    comparison: Comparison
    lengths: Ints
    is_right: Bools
    weights: Floats  # one a list; one of 0 is left out
    priors: Floats | float = 0


class OfTask(NamedTuple):
    variation: Variation
    examples: TaskExamples
    is_learnt: Bools  # for each query that has candidates

    @property
    def weights(self) -> Floats:
        return self.is_learnt * np.float32(self.variation.weight)


class OfTable(NamedTuple):
    variation: Variation
    examples: TableExamples

    @property
    def weights(self) -> Floats:
        count = len(self.examples.is_right)
        return np.full(count, self.variation.weight * max(count, 4) ** -0.5, np.float32)


class Ranked(NamedTuple):
    """For each query: what the list network makes of it."""

    best: Ints  # among the pairs
    shares: np.ndarray  # of that pair
    logits: np.ndarray
    evidence: Floats


class Stages:
    """The networks that have been fitted so far, run on stored examples as `match` and `dedupe` run them."""

    def __init__(self) -> None:
        self.stored: dict[str, StoredNetwork] = {}
        self._networks: dict[str, Network] = {}

    def add(self, name: str, stored: StoredNetwork) -> None:
        self.stored[name], self._networks[name] = stored, Network(stored)

    def with_text_logit(self, comparison: Comparison) -> Comparison:
        return comparison.with_text_logit(self._networks["pair"](comparison.features))

    def list_features(self, task: TaskExamples) -> Features:
        return list_features(
            *task.comparison.scored(self._networks["pair"], self._networks["record"]), task.rivals, task.layout
        )

    def ranked(self, task: TaskExamples) -> Ranked:
        features, lists = self.list_features(task), task.layout
        order, shares, logits, evidence = summarise(features, self._networks["list"](features), lists)
        return Ranked(order[lists.offsets[:-1]], shares[order[lists.offsets[:-1]]], logits, evidence)

    def confidences(self, ranked: Ranked) -> np.ndarray:
        """Give the confidence of each query's best pair."""
        logits = ranked.logits
        if len(logits) >= FEWEST_FOR_A_RATE:
            features, shifted = answer_features(logits, ranked.evidence, estimate_rate(logits))
            logits = shifted + self._networks["answer"](features)
        return np.asarray(ranked.shares * sigmoid(logits))

    def second_round(self, table: TableExamples) -> tuple[Floats, Ints, Comparison]:
        """Give each pair's first logit, the plausible pairs, and what the duplicate network reads of those."""
        scored, logits = table.comparison.scored(self._networks["pair"], self._networks["record"])
        copies = np.bincount(table.entries, minlength=len(table.entries))
        evidence = ListEvidence(table.links, FirstRound.of(scored, logits, table.facts), copies, table.facts)
        plausible = np.flatnonzero(logits > PLAUSIBLE_LOGIT)
        return logits, plausible, evidence.added_to(scored.take(plausible, np.float16), plausible)

    def duplicate_chances(self, table: TableExamples) -> np.ndarray:
        logits, plausible, comparison = self.second_round(table)
        if len(plausible):
            logits[plausible] = self._networks["duplicate"](*comparison)
        return sigmoid(logits)


def fit_scorer(tasks: Sequence[OfTask], tables: Sequence[OfTable], settings: ScorerSettings) -> Stages:
    stages = Stages()
    for name, lessons in LESSONS.items():
        stages.add(name, fit_network(name, lessons(stages, tasks, tables), settings))
    return stages


def _pair_lessons(stages: Stages, tasks: Sequence[OfTask], tables: Sequence[OfTable]) -> Iterator[Lesson]:
    for task in (task for task in tasks if task.variation.version.has_usual_rate):
        yield Lesson(
            Comparison(task.examples.comparison.features, {}),
            task.examples.lengths,
            task.examples.is_right,
            task.weights,
        )


def _record_lessons(stages: Stages, tasks: Sequence[OfTask], tables: Sequence[OfTable]) -> Iterator[Lesson]:
    for task in (task for task in tasks if task.variation.version.has_usual_rate and task.examples.comparison.columns):
        comparison, _, is_right, lengths, _ = task.examples
        yield Lesson(stages.with_text_logit(comparison), lengths, is_right, task.weights * _TASKS_AMONG_TABLES)
    for table in (table for table in tables if table.variation.version is not Version.LONG):
        comparison, is_right = table.examples.comparison, table.examples.is_right
        yield Lesson(stages.with_text_logit(comparison), np.ones(len(is_right), np.int64), is_right, table.weights)


def _list_lessons(stages: Stages, tasks: Sequence[OfTask], tables: Sequence[OfTable]) -> Iterator[Lesson]:
    for task in (task for task in tasks if task.variation.version.has_usual_rate):
        yield Lesson(
            Comparison(stages.list_features(task.examples), {}),
            task.examples.lengths,
            task.examples.is_right,
            task.weights,
        )


def _answer_lessons(stages: Stages, tasks: Sequence[OfTask], tables: Sequence[OfTable]) -> Iterator[Lesson]:
    """The right answer is that some candidate is right, with the likeliest one counting for most."""
    for task in (task for task in tasks if len(task.is_learnt) >= FEWEST_FOR_A_RATE // 2):
        listed, ranked = task.variation.listed, stages.ranked(task.examples)
        assert isinstance(listed, Task)
        is_right = np.logical_or.reduceat(task.examples.is_right, task.examples.layout.offsets[:-1])
        for rate, share in ((estimate_rate(ranked.logits), 1), (float(np.mean(listed.has_answer)), _TRUE_RATE_WEIGHT)):
            features, shifted = answer_features(ranked.logits, ranked.evidence, rate)
            yield Lesson(
                Comparison(features, {}),
                np.ones(len(is_right), np.int64),
                is_right,
                task.weights * share,
                shifted.astype(np.float32),
            )


def _duplicate_lessons(stages: Stages, tasks: Sequence[OfTask], tables: Sequence[OfTable]) -> Iterator[Lesson]:
    for table in tables:
        _, plausible, comparison = stages.second_round(table.examples)
        yield Lesson(
            comparison, np.ones(len(plausible), np.int64), table.examples.is_right[plausible], table.weights[plausible]
        )


LESSONS = {
    "pair": _pair_lessons,
    "record": _record_lessons,
    "list": _list_lessons,
    "answer": _answer_lessons,
    "duplicate": _duplicate_lessons,
}


def fit_network(name: str, lessons: Iterable[Lesson], settings: ScorerSettings) -> StoredNetwork:
    choices, names = _gathered(lessons)
    pairs, networks = len(choices.is_right), []
    batch = max(16, _PAIRS_A_BATCH * len(choices.lists) // pairs)
    for seed in range(settings.seed, settings.seed + settings.networks):
        rng = np.random.default_rng(seed)
        sample = choices.inputs.take(rng.choice(pairs, 20_000))
        networks.append(network := ScorerNetwork(sample, settings.hidden, settings.decay, rng))
        fit(
            name,
            network.params,
            [ChoiceLoss(network, choices)],
            settings.model_copy(update={"seed": seed, "batch": batch}),
        )
    return StoredNetwork(export_mean(networks, choices.inputs), names)


def _gathered(lessons: Iterable[Lesson]) -> tuple[Choices, dict[str, list[str]]]:
    parts, names = [], {}
    for (features, columns), lengths, is_right, weights, priors in lessons:
        names = {"features": list(features)} | ({"columns": list(columns)} if columns else {})
        kept = (weights > 0).repeat(lengths)
        filled = columns["filled"][kept] > 0 if columns else np.zeros((kept.sum(), 0), bool)
        cells = stacked(columns, names["columns"])[kept][filled] if columns else np.empty(0, np.float32)
        labels = (
            is_right[kept],
            np.broadcast_to(np.float32(priors), kept.shape)[kept],
            lengths[weights > 0],
            weights[weights > 0],
        )
        parts.append((stacked(features, names["features"])[kept], cells, filled.sum(axis=1), *labels))
    rows, cells, counts, is_right, priors, lengths, weights = map(np.concatenate, zip(*parts, strict=True))
    inputs = Inputs(rows, cells, offsets_of(counts)) if "columns" in names else Inputs(rows)
    return Choices(inputs, Layout(lengths), is_right, weights, priors), names
