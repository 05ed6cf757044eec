"""Words and phrase targets from transformers: how the default model is made."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from phrasevec.text.phrase import Phrase
from training.build.corpus_stages import CorpusStages
from training.build.digests import Files
from training.objectives.base import Targets
from training.words.lexicon import lexicon_phrases, lexicon_words
from training.words.source import CorpusSource, Parse
from training.words.table import WordTable
from training.words.teachers.phrases import choose_phrases
from training.words.teachers.space import word_space
from training.words.teachers.vocabulary import choose_words


class Teachers(CorpusSource):
    def __init__(self, text: CorpusStages, paraphrases: Sequence[Sequence[tuple[str, str]]]) -> None:
        """`paraphrases` has the pairs of each of the recipe's sets."""
        super().__init__(text)
        recipe, stage, split = self.recipe, self.workspace.stage, self.description.splitter()
        words = recipe.words
        self._words = stage("words", choose_words, self.workspace, Files(text.files), words.language, words.most)
        counts = (Counter(map(tuple, split([one for pair in pairs for one in pair]))) for pairs in paraphrases)
        offered = list(zip(counts, (listed.taught for listed in recipe.paraphrases), strict=True))
        facts = self._words.words, offered, text.mined_phrases(), text.fragments, self.held_out
        self._phrases = stage("phrases", choose_phrases, recipe.phrases, *facts)
        sizes = recipe.teachers, recipe.space, words.dim, words.spelling_rows
        self._space = stage("targets", word_space, self.workspace, self._words.words, self._phrases, *sizes)

    @cached_property
    def table(self) -> WordTable:
        return WordTable(self._words.words, self._space.words)

    @cached_property
    def lexicon(self) -> list[str]:
        words = lexicon_words(self._words.real)[: self.recipe.lexicon_words]
        return words + lexicon_phrases(self.text.mined_phrases(), set(words), self.recipe.lexicon_phrases)

    def targets(self, parse: Parse) -> Targets:
        rows = {phrase: row for row, phrase in enumerate([*self._phrases.taught, *self._phrases.joined])}
        reversible = np.array([rows[phrase] for phrase in self._phrases.reversible], np.int64)
        return Targets(parse(list(map(Phrase, rows))), self._space.targets, np.ones(len(rows), np.float32), reversible)
