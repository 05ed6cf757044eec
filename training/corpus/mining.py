"""Counting the phrases that recur in a corpus."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from training.corpus.fragments import clauses
from training.corpus.parsed import ParsedShard
from training.corpus.parsing import Corpus
from training.corpus.tally import add_up
from training.corpus.trees import Treebank

_NOUNS = ("NOUN", "PROPN")
_MODIFIERS = ("amod", "compound", "flat")
LONGEST = 6


def mine_phrases(corpus: Corpus, splits_text: bool) -> Counter[tuple[str, str]]:
    """How often each (kind, phrase) occurs. A phrase is its words joined by spaces."""
    return add_up(corpus.map("mining", partial(count_phrases, splits_text=splits_text)), corpus.workspace.folder)


def count_phrases(shard: ParsedShard, splits_text: bool) -> Counter[tuple[str, str]]:
    bank = Treebank(shard, splits_text=splits_text)
    return Counter((kind, " ".join(words)) for kind, words in _phrases(bank) if all(words))


def _phrases(bank: Treebank) -> Iterator[tuple[str, list[str]]]:
    for head, tag in enumerate(bank.tags):
        for clause in clauses(bank, head):
            yield "verb-object" if len(clause) == 2 else "clause", [bank.lemmas[word] for word in clause]
        if tag not in _NOUNS or bank.relations[head] in _MODIFIERS:
            continue
        start = _start(bank, head)
        if 0 < head - start < LONGEST:
            yield "noun" if tag == "NOUN" else "name", bank.words[start : head + 1]
        for preposition in bank.linked(head, "prep"):
            for end in bank.linked(preposition, "pobj"):
                whole = preposition == head + 1 and _start(bank, end) == head + 2
                if whole and bank.tags[end] in _NOUNS and end - start < LONGEST:
                    yield "prepositional", bank.words[start : end + 1]


def _start(bank: Treebank, head: int) -> int:
    """Where the run of adjectives and nouns that modify `head` begins."""
    before = [word for word in bank.dependents[head] if word < head]
    start = head
    for word in reversed(before):
        hyphen = bank.words[word] == "-" or (start < head and bank.words[start] == "-")
        if not (hyphen or bank.relations[word] in _MODIFIERS) or max([word, *bank.dependents[word]]) != start - 1:
            break
        start = _start(bank, word)
    return start + (bank.words[start] == "-" and start < head)
