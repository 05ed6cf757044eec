"""Choosing the words that teachers are asked about, by frequency alone."""

from collections import Counter
from itertools import islice
from typing import NamedTuple

from phrasevec.text.tokeniser import tokenise
from training.build.digests import Files
from training.build.workspace import Workspace
from training.corpus.plain_text import text_shards
from training.corpus.sources import read_lines
from training.corpus.tally import add_up

LONGEST_WORD = 24
# Past this rank, a word with a digit is some one code or number, and its spelling says more than the teacher does.
_LAST_RANK_WITH_DIGITS = 40_000


class WordList(NamedTuple):
    words: list[str]  # commonest first
    real: list[str]  # those that both the corpus and wordfreq vouch for


def count_words(paragraphs: list[str]) -> Counter[str]:
    return Counter(word for paragraph in paragraphs for word in tokenise(paragraph))


def choose_words(workspace: Workspace, files: Files, language: str, most: int) -> WordList:
    import wordfreq

    shards = (shard for file in files for shard in text_shards(read_lines(file)))
    counts = add_up(workspace.map("count", count_words, shards), workspace.folder)
    return rank_words(counts, wordfreq.get_frequency_dict(language), most)


def rank_words(counts: Counter[str], everyday: dict[str, float], most: int) -> WordList:
    """By the corpus's frequencies plus wordfreq's, which knows the everyday words that it lacks."""
    total = counts.total()
    # A word seen once is as likely a slip as a word, so every count gives up most of one.
    blend = {word: (count - 0.7) / total for word, count in counts.items()}
    for word, frequency in everyday.items():
        # wordfreq writes every number of several digits with zeros.
        if "00" not in word and tokenise(word) == [word]:
            blend[word] = blend.get(word, 0.0) + frequency
    ranked = sorted((word for word in blend if len(word) <= LONGEST_WORD), key=lambda word: (-blend[word], word))
    kept = (w for rank, w in enumerate(ranked) if rank < _LAST_RANK_WITH_DIGITS or not any(map(str.isdigit, w)))
    words = list(islice(kept, most))
    return WordList(words, [word for word in words if counts[word] >= 2 and word in everyday])
