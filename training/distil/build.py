"""The stages that build the default model, in order."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, Ints, QuantisedRows
from phrasevec.model.contents import ExportedComposer, ModelContents, inventory_of
from phrasevec.model.manifest import Description
from phrasevec.text.vocabulary import Vocabulary
from training.corpus.held_out import HeldOut
from training.corpus.sources import find_files
from training.distil.asking import ask_teacher
from training.distil.curriculum import Curriculum, choose_curriculum
from training.distil.fitting import fit_composer, parse_examples
from training.distil.recipe import Composer, DistilRecipe
from training.distil.vocabulary import choose_words
from training.distil.word_space import WordSpace, static_vectors, word_space
from training.evaluation.benchmarks import dev_and_test_texts
from training.lexicon.entries import lexicon_phrases, lexicon_words
from training.lexicon.lemmas import lemma_ids
from training.parser.fitting import fit_and_report
from training.pipeline.fragments import collect_fragments, describe
from training.pipeline.parsing import parse_corpus
from training.pipeline.survey import survey_corpus
from training.pipeline.workspace import Done, Workspace, file_digest
from training.vectors.clusters import cluster_words
from training.vectors.spelling import fit_spelling


class Table(NamedTuple):
    """Word rows, and what is fitted to them."""

    vocabulary: Vocabulary
    parser: bytes


class DistilBuild:
    def __init__(self, recipe: DistilRecipe, data: Path, workspace: Workspace) -> None:
        """Gathers the data: every stage up to the teacher's answers."""
        self.recipe, self._stage = recipe, workspace.stage
        files = find_files(data / pattern for pattern in recipe.corpus_files)
        labelled = find_files(data / p for p in (recipe.benchmarks, *(f for s in recipe.paraphrases for f in s.files)))
        held_out = HeldOut(dev_and_test_texts(data / recipe.benchmarks))
        corpus = parse_corpus(workspace, files, recipe.corpus)
        self.survey = survey_corpus(corpus)
        self.fragments = self._stage(
            "fragments",
            [corpus.key, recipe.parser_shards, *map(file_digest, labelled)],
            lambda _: collect_fragments(corpus, held_out, recipe.parser_shards),
        )
        self.description: Description = describe(recipe.name, recipe.composers[0].name, self.fragments.value)
        (self.words, self.real_words), words_key = self._stage(
            "words",
            [recipe.words.count, recipe.words.language, *map(file_digest, files)],
            lambda _: choose_words(workspace, files, recipe.words),
        )
        self.curriculum: Done[Curriculum] = self._stage(
            "phrases",
            [words_key, self.survey.key, self.fragments.key, recipe.paraphrases, recipe.phrases],
            lambda _: choose_curriculum(recipe, data, self.words, self.survey.value, self.fragments.value, held_out),
        )
        self.space = self._stage(
            "targets",
            [self.curriculum.key, recipe.teachers, recipe.space, recipe.words],
            lambda _: self._space(workspace),
        )

    def model(self) -> ModelContents:
        first, *others = self.recipe.composers
        rows, rng = self.space.value.words, np.random.default_rng(0)
        clusters = cluster_words(rows, self.recipe.words.clusters, rng)
        (exported, tuned), key = self._composer(first, rows, self.table(rows, self.space.key), clusters)
        table = self.table(tuned, key)
        vocabulary = table.value.vocabulary
        served = vocabulary.rows[np.arange(len(self.words))]
        composers = {first.name: exported}
        composers |= {other.name: self._composer(other, served, table, clusters).value[0] for other in others}
        phrases, uses = self.survey.value
        words = lexicon_words(self.real_words)[: self.recipe.lexicon_words]
        lexicon = words + lexicon_phrases(phrases, set(words), self.recipe.lexicon_phrases)
        lemmas = lemma_ids(self.words, uses, self.description.function_tags)
        return ModelContents(self.description, vocabulary, clusters, lemmas, table.value.parser, composers, lexicon)

    def table(self, rows: Floats, key: str) -> Done[Table]:
        def make(checkpoint: Path) -> tuple[QuantisedRows, bytes]:
            spelling = fit_spelling(self.words, rows, self.recipe.words.spelling_rows)
            vocabulary = Vocabulary(self.words, QuantisedRows.of(rows), spelling)
            trees = self.fragments.value
            return spelling, fit_and_report(trees, vocabulary, self.description, self.recipe.parser, checkpoint)

        (spelling, parser), key = self._stage("spelling and parser", [key, self.recipe.parser], make)
        return Done(Table(Vocabulary(self.words, QuantisedRows.of(rows), spelling), parser), key)

    def _space(self, workspace: Workspace) -> WordSpace:
        recipe, curriculum = self.recipe, self.curriculum.value
        static = static_vectors(self.words, recipe.space.static_vectors)
        phrases = list(map(" ".join, curriculum.taught))
        lessons = [ask_teacher(workspace, self.words, phrases, teacher) for teacher in recipe.teachers]
        return word_space(self.words, curriculum, lessons, static, recipe.space, recipe.words.spelling_rows)

    def _composer(
        self, settings: Composer, rows: Floats, table: Done[Table], clusters: Ints
    ) -> Done[tuple[ExportedComposer, Floats]]:
        def make(checkpoint: Path) -> tuple[ExportedComposer, Floats]:
            vocabulary, parser = table.value
            examples = parse_examples(self.curriculum.value, self.space.value.targets, parser, vocabulary)
            return fit_composer(settings, rows, examples, inventory_of(self.description, clusters), checkpoint)

        return self._stage(settings.name, [table.key, settings], make)
