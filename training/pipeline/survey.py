"""One pass over the parsed corpus: its recurring phrases, and how each word is used."""

from collections import Counter
from functools import partial
from typing import NamedTuple

from training.corpus.mining import count_phrases
from training.corpus.parsed import ParsedShard
from training.corpus.trees import Treebank
from training.pipeline.parsing import Corpus
from training.pipeline.tally import Tally
from training.pipeline.workspace import Done


class Survey(NamedTuple):
    """The counts are exact. Of a corpus with more kinds than a tally holds, the rarest are left out."""

    phrases: Counter[tuple[str, str]]  # kind, phrase
    uses: Counter[tuple[str, str, str]]  # word, lemma, tag


def survey_corpus(corpus: Corpus, *, splits_text: bool = True) -> Done[Survey]:
    def merge(_: object) -> Survey:
        with (
            Tally[tuple[str, str]](corpus.workspace.folder) as phrases,
            Tally[tuple[str, str, str]](corpus.workspace.folder) as uses,
        ):
            for part in corpus.map("survey", partial(survey_shard, splits_text=splits_text)):
                phrases.add(part.phrases)
                uses.add(part.uses)
            return Survey(phrases.finish(), uses.finish())

    return corpus.workspace.stage("survey", [corpus.key, splits_text], merge)


def survey_shard(shard: ParsedShard, splits_text: bool) -> Survey:
    bank = Treebank(shard, splits_text=splits_text)
    return Survey(count_phrases(bank), Counter(zip(bank.words, bank.lemmas, bank.tags, strict=True)))
