"""One pass over the parsed corpus: its recurring phrases, and how each word is used."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from training.corpus.mining import count_phrases
from training.corpus.parsed import ParsedShard
from training.corpus.trees import Treebank
from training.pipeline.parsing import Corpus
from training.pipeline.workspace import Done


class Survey(NamedTuple):
    phrases: Counter[tuple[str, str]]  # kind, phrase
    uses: Counter[tuple[str, str, str]]  # word, lemma, tag


def survey_corpus(corpus: Corpus, *, splits_text: bool = True) -> Done[Survey]:
    def merge(_: object) -> Survey:
        total = Survey(Counter(), Counter())
        for part in corpus.map("survey", partial(survey_shard, splits_text=splits_text)):
            total.phrases.update(part.phrases)
            total.uses.update(part.uses)
        return total

    return corpus.workspace.stage("survey", [corpus.key, splits_text], merge)


def survey_shard(shard: ParsedShard, splits_text: bool) -> Survey:
    bank = Treebank(shard, splits_text=splits_text)
    return Survey(count_phrases(bank), Counter(zip(bank.words, bank.lemmas, bank.tags, strict=True)))
