"""From labelled lists to the features of their pairs, made by the very code that serves."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Bools, Floats, Ints, QuantisedRows, numbered, unit
from phrasevec.embedder import Embedder
from phrasevec.matching.columns import ColumnFacts
from phrasevec.matching.comparison import Comparison, compare, concatenate_features
from phrasevec.matching.duplicates.neighbours import Links, oriented, spelled_alike
from phrasevec.matching.matcher import Splitter
from phrasevec.matching.ranking import compare_candidates
from phrasevec.matching.records import Fields, Records
from phrasevec.matching.reference import ListReference
from phrasevec.matching.rivals import Rivals
from phrasevec.model.contents import ModelContents
from phrasevec.reader import Reader
from phrasevec.text.forest import Layout
from phrasevec.text.rewrites import Rewrites
from phrasevec.text.vocabulary import Vocabulary
from training.matching.lists import Table, Task


class TaskExamples(NamedTuple):
    """The candidates of the queries that have any."""

    comparison: Comparison
    rivals: Rivals
    is_right: Bools
    lengths: Ints
    queries: Ints

    @property
    def layout(self) -> Layout:
        return Layout(self.lengths)


class TableExamples(NamedTuple):
    """The pairs of a table's entries that are compared."""

    comparison: Comparison
    links: Links
    is_right: Bools
    entries: Ints  # for each row, the first row with its form
    facts: ColumnFacts


class Featuriser:
    """It remembers texts' vectors and words, so one should serve all the versions of a list."""

    def __init__(self, embedder: Embedder) -> None:
        self._reader, self._splitter = Reader(embedder), Splitter(embedder)
        self._splitter.words_of = cache(self._splitter.words_of)  # type: ignore[method-assign]
        self._vectors: dict[Fields, Floats] = {}

    def of_task(self, task: Task) -> TaskExamples | None:
        if not (task.queries and task.reference):
            return None
        reference = ListReference(self._splitter, self._records([entry.fields for entry in task.reference]))
        keys: dict[int, set[str]] = {}
        for form, entry in zip(reference.records.forms.tolist(), task.reference, strict=True):
            keys.setdefault(form, set()).add(entry.key)
        parts = []
        for start, (found, comparison, rivals) in compare_candidates(
            self._splitter, reference, self._records([query.fields for query in task.queries]), 1
        ):
            pairs = zip(
                (start + found.pairs.queries).tolist(), reference.records.forms[found.rows].tolist(), strict=True
            )
            is_right = np.array([bool(task.queries[query].keys & keys[form]) for query, form in pairs])
            parts.append(
                (
                    comparison.take(slice(None), np.float16),
                    *rivals,
                    is_right,
                    found.layout.lengths,
                    start + found.queries,
                )
            )
        if not parts:
            return None
        comparisons, features, *arrays = zip(*parts, strict=True)
        neighbours, similarities, *labels = map(np.concatenate, arrays)
        rivals = Rivals(concatenate_features(features), neighbours.astype(np.int16), similarities)
        return TaskExamples(Comparison.concatenate(comparisons), rivals, *labels)

    def of_table(self, table: Table) -> TableExamples | None:
        if len(table.rows) < 2:
            return None
        reference = ListReference(self._splitter, self._records([row.fields for row in table.rows]))
        links = Links.of([spelled_alike(reference, reference.index.first_rows)])
        if not len(links.left):
            return None
        pairs, facts = oriented(reference, links), reference.column_facts
        comparison, _ = compare(pairs, links.strengths, reference.frequencies, facts, self._splitter.meanings)
        keys, entries = numbered(row.key for row in table.rows), reference.index.first_rows_of(reference.records.forms)
        return TableExamples(
            comparison.take(slice(None), np.float16), links, keys[links.left] == keys[links.right], entries, facts
        )

    def _records(self, rows: Sequence[Fields]) -> Records:
        new = [row for row in dict.fromkeys(rows) if row not in self._vectors]
        self._vectors.update(zip(new, unit(self._reader.embedder.embed(map(self._reader.phrase_of, new))), strict=True))
        return Records.of(rows, np.array([self._vectors[row] for row in rows]))


def weakened(model: ModelContents, words: int) -> ModelContents:
    """Make a model like one built from little text: it has few words and no rewrites, and spelling tells it nothing."""
    vocabulary, rng = model.vocabulary, np.random.default_rng(0)
    rows = QuantisedRows(vocabulary.rows.codes[:words], vocabulary.rows.scales[:words])
    spelling = QuantisedRows(rng.permutation(vocabulary.spelling.codes), vocabulary.spelling.scales)
    few = Vocabulary(vocabulary.words[:words], rows, spelling)
    return replace(
        model, vocabulary=few, clusters=model.clusters[:words], lemmas=model.lemmas[:words], rewrites=Rewrites()
    )
