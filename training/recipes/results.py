"""Scoring composers as they come out of training, those that cannot be served among them."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from phrasevec.arrays import Floats
from phrasevec.embedder import Analysis, compose_analysis
from phrasevec.model.manifest import Description
from phrasevec.text.forest import Forest
from phrasevec.text.parser import Parser
from phrasevec.text.vocabulary import Vocabulary
from training.evaluation.figures import Figure
from training.evaluation.own_pairs import score_pairs
from training.evaluation.report import Report, Result
from training.evaluation.scoring import BENCHMARKS
from training.evaluation.served import as_phrases, words_of
from training.evaluation.tasks import Encode
from training.pairs import Pairs
from training.parser.fitting import parse_all
from training.recipes.student import Student
from training.thesis.observed import Observed


class Examiner:
    """Reads raw text as the service does, and parses each list of texts once for all composers."""

    def __init__(self, vocabulary: Vocabulary, parser: bytes, description: Description) -> None:
        self._vocabulary, self._parser, self._description = vocabulary, Parser(parser, vocabulary), description
        self._analyse = cache(self._analysis)

    def encoder(self, student: Student) -> Encode:
        def run(forest: Forest, vectors: Floats) -> Floats:
            return student.composer.forward(forest, vectors)[0]

        def encode(texts: list[str]) -> Floats:
            forest, vectors = self._analyse(tuple(texts))
            known, vectors = forest.words < self._vocabulary.unknown, vectors.copy()
            vectors[known] = student.words[forest.words[known]]
            return compose_analysis(run, Analysis(forest, vectors))

        return encode

    def corpus_encoder(self, observed: Observed) -> Encode:
        """The thesis's `corpus` row: a phrase's own vector, or zeros, which score 0, if it has none."""
        phrases = np.array(observed.lemmas, object)[observed.phrases.words].reshape(-1, 2).tolist()
        rows = {words: row for row, words in enumerate([*zip(observed.lemmas), *map(tuple, phrases)])}
        table = np.vstack([observed.rows, observed.targets, np.zeros_like(observed.rows[:1])])
        return lambda texts: table[[rows.get(tuple(words_of(text, self._description)), -1) for text in texts]]

    def is_known(self, text: str) -> bool:
        return all(word in self._vocabulary for word in words_of(text, self._description))

    def report(self, encoders: Mapping[str, Encode], files: Mapping[str, Pairs], benchmarks: Path | None) -> Report:
        figures: dict[tuple[str, str], dict[str, Figure]] = {}
        for composer, encode in encoders.items():
            for name, pairs in files.items():
                for measure, figure in score_pairs(encode, pairs, pairs).items():
                    figures.setdefault((name, measure), {})[composer] = figure
            if benchmarks:
                for name, benchmark in BENCHMARKS["test"].items():
                    figures.setdefault((name, benchmark.measure), {})[composer] = benchmark.score(encode, benchmarks)
        results = [Result.of(*row, columns, self.is_known) for row, columns in figures.items()]
        return Report(model=self._description.name, results=results)

    def _analysis(self, texts: Sequence[str]) -> Analysis:
        phrases = [phrase.words for phrase in as_phrases(texts, self._description)]
        forest = parse_all(self._parser, self._vocabulary, phrases)
        return Analysis(forest, self._vocabulary.vectors([word for words in phrases for word in words], forest.words))
