"""The stages from a corpus to a model, each run when it is first needed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, Ints, QuantisedRows
from phrasevec.composers.keys import Inventory
from phrasevec.errors import UserError
from phrasevec.model.contents import ModelContents, inventory_of
from phrasevec.model.manifest import Description
from phrasevec.progress import say
from phrasevec.text.vocabulary import Vocabulary
from training.composers.base import Servable
from training.corpus.census import Census, Use, count_uses, tokeniser_fits
from training.corpus.held_out import HeldOut
from training.corpus.numbering import Numbering
from training.corpus.trees import Tree
from training.fct.windows import collect_windows
from training.lexicon.entries import lexicon_phrases, lexicon_words
from training.lexicon.lemmas import lemma_ids
from training.parser.fitting import fit_and_report
from training.pipeline.fragments import collect_fragments, describe
from training.pipeline.parsing import Corpus, parse_corpus
from training.pipeline.survey import survey_corpus
from training.pipeline.tally import add_up
from training.pipeline.workspace import Done, Workspace, fingerprint
from training.recipes.composers import new_composer
from training.recipes.recipe import Composer, CorpusRecipe, Step
from training.recipes.student import Contexts, Student, Targets, phrases_for
from training.recipes.supervision import Labelled, Tasks, parse_tasks
from training.thesis.observed import Observed, count_corpus, inflected_table, reduce, targets_in
from training.vectors.clusters import cluster_words
from training.vectors.files import adopt_vectors
from training.vectors.skipgram import fit_skipgram
from training.vectors.spelling import fit_spelling
from training.vectors.table import WordTable

_LEXICON_SHARDS = 12
_LEAST_WORDS = 10


class Reader(NamedTuple):
    """Word rows, and the parser that was fitted to them."""

    vocabulary: Vocabulary
    parser: bytes


@dataclass
class CorpusBuild:
    recipe: CorpusRecipe
    workspace: Workspace
    files: Sequence[Path]
    vectors: WordTable | None = None
    labelled: Labelled = Labelled()  # noqa: RUF009
    scored: Sequence[str] = ()  # kept out of the targets, the labelled examples and the parser's fragments

    def model(self, composers: Sequence[Composer]) -> tuple[ModelContents, dict[str, Student]]:
        """The first composer may tune the words, which the others then share."""
        first, *others = composers
        start = Done(self.table.value.rows, self.table.key)
        leader = self.student(first, start)
        tuned = Done(leader.value.words, leader.key) if first.tunes_words else start
        students = {first.name: leader.value} | {other.name: self.student(other, tuned).value for other in others}
        vocabulary, parser = self.reader(tuned).value
        exported = {name: s.composer.export() for name, s in students.items() if isinstance(s.composer, Servable)}
        lemmas = lemma_ids(vocabulary.words, self.census.value.uses, self.description.function_tags)
        return ModelContents(
            self.description, vocabulary, self.clusters, lemmas, parser, exported, self._lexicon()
        ), students

    def student(self, settings: Composer, words: Done[Floats]) -> Done[Student]:
        """Each step is a stage."""
        objectives = sorted({name for step in settings.steps for name in step.objectives})
        examples = [phrases_for(name, self) for name in objectives]
        student = Student(new_composer(settings, words.value.shape[1], self.inventory, examples), words.value)
        shape = settings.model_dump(exclude={"name", "steps"}), self.recipe.words, objectives
        sources = [self._examples_key(name) for name in objectives]
        done = Done(student, fingerprint(words.key, self.fragments.key, shape, sources))
        for number, step in enumerate(settings.steps, 1):
            done = self.step(f"{settings.name} step {number}", done, step)
        return done

    def step(self, name: str, before: Done[Student], step: Step) -> Done[Student]:
        inputs = [before.key, step, *map(self._examples_key, step.objectives)]
        return self.workspace.stage(name, inputs, partial(before.value.after, step, self, name))

    @cached_property
    def corpus(self) -> Corpus:
        corpus = parse_corpus(self.workspace, self.files, self.recipe.corpus)
        say(f"corpus: {corpus.tokens:,} tokens")
        return corpus

    @cached_property
    def splits_text(self) -> bool:
        if self.recipe.splits_text is not None:
            return self.recipe.splits_text
        fits = list(self.corpus.map("tokeniser", tokeniser_fits, most_shards=3))
        if not (splits := 2 * sum(fits) > len(fits)):
            say("corpus: the tokeniser cannot split this language, so callers of the model must send tokens")
        return splits

    @cached_property
    def census(self) -> Done[Census]:
        def count(_: Path) -> Counter[Use]:
            parts = self.corpus.map("census", partial(count_uses, splits_text=self.splits_text))
            return add_up(parts, self.workspace.folder)

        uses, key = self.workspace.stage("census", [self.corpus.key, self.splits_text], count)
        census = Census(uses, self.corpus.tokens)
        if len(census.commonest(census.forms, _LEAST_WORDS)) < _LEAST_WORDS:
            raise UserError(f"the corpus is too small: it has fewer than {_LEAST_WORDS} different words")
        return Done(census, key)

    @cached_property
    def held_out(self) -> HeldOut:
        return HeldOut(self.scored)

    @cached_property
    def fragments(self) -> Done[list[Tree]]:
        shards = self.recipe.parser_shards
        return self.workspace.stage(
            "fragments",
            [self.census.key, shards, self.scored],
            lambda _: collect_fragments(self.corpus, self.held_out, shards, splits_text=self.splits_text),
        )

    @cached_property
    def description(self) -> Description:
        if not any(len(tree.words) > 1 for tree in self.fragments.value):
            raise UserError("the corpus has no sentence of more than one word")
        name, default = self.recipe.name, self.recipe.composers[0].name
        found = describe(name, default, self.fragments.value, splits_text=self.splits_text)
        function_tags = [tag for tag in found.tags if tag in self.census.value.classes.function]
        return found.model_copy(update={"function_tags": function_tags})

    @cached_property
    def observed(self) -> Done[Observed]:
        settings, dim = self.recipe.counting, self.recipe.words.dim_for(self.corpus.tokens)

        def make(_: Path) -> Observed:
            counted = self.workspace.stage(
                "counting",
                [self.fragments.key, settings.model_dump(exclude={"rounds", "tolerance", "seed"})],
                lambda _: count_corpus(self.corpus, self.census.value, self.description, settings),
            )
            return reduce(counted.value, dim, settings)

        return self.workspace.stage("EM-PCA", [self.fragments.key, settings, dim], make)

    @cached_property
    def table(self) -> Done[WordTable]:
        census, settings = self.census.value, self.recipe.words
        if self.vectors:
            table = adopt_vectors(self.vectors, census.forms, settings.most, splits_text=self.splits_text)
            key = fingerprint(self.census.key, table.words, sha256(table.rows.tobytes()).hexdigest())
            if len(table.words) < _LEAST_WORDS:
                raise UserError(f"the vectors have fewer than {_LEAST_WORDS} usable words")
        elif settings.source == "counts":
            table = inflected_table(self.observed.value, census, settings.most)
            key = fingerprint(self.observed.key, settings.most)
        else:
            words, dim = census.commonest(census.forms, settings.most), settings.dim_for(self.corpus.tokens)
            numbering, skipgram = Numbering(words, self.description), self.recipe.skipgram
            make = partial(fit_skipgram, self.corpus, numbering, words, self._counts(words), dim, skipgram)
            table, key = self.workspace.stage("skip-gram", [self.census.key, settings.most, dim, skipgram], make)
        return Done(table.rescaled(), key)

    @cached_property
    def clusters(self) -> Ints:
        return cluster_words(self.table.value.rows, self.recipe.words.clusters, np.random.default_rng(0))

    @cached_property
    def inventory(self) -> Inventory:
        return inventory_of(self.description, self.clusters)

    def reader(self, rows: Done[Floats]) -> Done[Reader]:
        words, settings = self.table.value.words, self.recipe.parser
        spelling_rows = min(self.recipe.words.spelling_rows, 4 * len(words))

        def make(checkpoint: Path) -> tuple[QuantisedRows, bytes]:
            spelling = fit_spelling(words, rows.value, spelling_rows)
            vocabulary = Vocabulary(words, QuantisedRows.of(rows.value), spelling)
            return spelling, fit_and_report(self.fragments.value, vocabulary, self.description, settings, checkpoint)

        inputs = [rows.key, self.fragments.key, settings, spelling_rows]
        (spelling, parser), key = self.workspace.stage("spelling and parser", inputs, make)
        return Done(Reader(Vocabulary(words, QuantisedRows.of(rows.value), spelling), parser), key)

    @cached_property
    def first_reader(self) -> Done[Reader]:
        """For the words as they are before any tuning."""
        return self.reader(Done(self.table.value.rows, self.table.key))

    @cached_property
    def targets(self) -> Targets:
        observed, table = self.observed.value, self.table.value
        ids = {word: i for i, word in enumerate(table.words)}
        words = np.array([ids.get(lemma, -1) for lemma in observed.lemmas])[observed.phrases.words]
        pairs = np.array(observed.lemmas, object)[observed.phrases.words].reshape(-1, 2).tolist()
        scored = np.array([pair in self.held_out for pair in pairs])
        rows = np.flatnonzero((words.reshape(-1, 2) >= 0).all(axis=1) & ~scored)
        # Every tenth phrase comes again with no relation, so that the two shared matrices always have examples.
        again = rows[::10]
        phrases = replace(observed.phrases, words=words).select(rows := np.concatenate([rows, again]))
        phrases.relations[len(phrases.words) - 2 * len(again) :] = len(self.description.relations)
        same_space = self.recipe.words.source == "counts" and not self.vectors
        vectors = observed.targets if same_space else targets_in(table, observed)
        return Targets(phrases, vectors[rows], observed.counts[rows])

    @cached_property
    def contexts(self) -> Contexts:
        words, _, outputs = self.table.value
        counts, skipgram = self._counts(words), self.recipe.skipgram
        numbering, classes = Numbering(words, self.description), self.census.value.classes
        windows = self.workspace.stage(
            "windows",
            [self.fragments.key, words, self.recipe.windows, skipgram],
            lambda _: collect_windows(self.corpus, numbering, counts, classes, self.recipe.windows, skipgram),
        )
        return Contexts(windows.value, counts, outputs, skipgram.negatives)

    @cached_property
    def tasks(self) -> Tasks:
        vocabulary, parser = self.first_reader.value
        return parse_tasks(self.labelled, parser, vocabulary, self.description, self.held_out)

    def _examples_key(self, objective: str) -> str:
        if objective == "targets":
            return fingerprint(self.table.key, self.observed.key)
        if objective in Labelled._fields:
            return fingerprint(self.first_reader.key, self.labelled)
        return fingerprint(self.table.key, self.recipe.windows, self.recipe.skipgram)

    def _counts(self, words: Sequence[str]) -> Ints:
        return np.array([self.census.value.forms[word] for word in words])

    def _lexicon(self) -> list[str]:
        words = lexicon_words(self.table.value.words) or self.table.value.words
        mined = survey_corpus(self.corpus.sample(_LEXICON_SHARDS), splits_text=self.splits_text).value.phrases
        # Mining puts a verb before its object, which many languages do not.
        as_written = Counter({key: count for key, count in mined.items() if key[0] != "verb-object"})
        return words + lexicon_phrases(as_written, set(words), self.recipe.lexicon_phrases)
