"""Learning how a treebank splits its multiword tokens, such as German "im" and French "du"."""

from collections import Counter

from phrasevec.text.splitting import Splitter
from phrasevec.text.tokeniser import normalise
from training.corpus.parsed import ParsedShard
from training.corpus.parsing import Corpus
from training.corpus.tally import add_up


def learn_multiword_tokens(corpus: Corpus, word_counts: Counter[str], splits_text: bool) -> dict[str, list[str]]:
    """Each token's usual split, unless it is more often a word of its own, or the tokeniser splits it so already."""
    usual: dict[str, list[str]] = {}
    for (token, *words), count in add_up(corpus.map("multiword tokens", _count), corpus.workspace.folder).most_common():
        # An abbreviation, such as German "z.", cannot be told from a word that ends its sentence.
        if count > word_counts[token] and token and all(words) and not token.endswith("."):
            usual.setdefault(token, words)
    split = Splitter(splits_text=splits_text)
    return {token: words for token, words in sorted(usual.items()) if split([token]) != [words]}


def _count(shard: ParsedShard) -> Counter[tuple[str, ...]]:
    spellings = ((token, *shard.forms[first : first + count]) for token, first, count in shard.multiword_tokens)
    return Counter(tuple(normalise(shard.strings[i]) for i in spelling) for spelling in spellings)
