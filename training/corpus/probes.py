"""Pairs of related phrases for a build to check itself on. Training never sees them."""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from training.corpus.parsed import ParsedShard
from training.corpus.parsing import Corpus
from training.corpus.trees import Treebank, Words

_MOST_PAIRS = 1000
_LONGEST = 5


class Probes(NamedTuple):
    same_head: list[tuple[Words, Words]]  # they share no other word
    same_sentence: list[tuple[Words, Words]]  # they share no word


class _Found(NamedTuple):
    words: Words
    head: str
    sentence: int
    shard: int = 0


def choose_probes(corpus: Corpus, function_tags: list[str], splits_text: bool) -> Probes:
    """Each phrase occurs once, so that training loses little. A small corpus gives up half of such pairs at most."""
    find = partial(_phrases, function_tags=function_tags, splits_text=splits_text)
    shards = enumerate(corpus.map("probes", find))
    found = [phrase._replace(shard=number) for number, phrases in shards for phrase in phrases]
    counts = Counter(frozenset(phrase.words) for phrase in found)
    unique = [phrase for phrase in found if counts[frozenset(phrase.words)] == 1]
    return Probes(
        _pairs(unique, lambda one: one.head, shared=1), _pairs(unique, lambda one: (one.shard, one.sentence), shared=0)
    )


def _pairs(phrases: Sequence[_Found], key: Callable[[_Found], Hashable], shared: int) -> list[tuple[Words, Words]]:
    """One pair from each group."""
    groups, rng = defaultdict(list), random.Random(0)
    for phrase in phrases:
        groups[key(phrase)].append(phrase.words)
    pairs: list[tuple[Words, Words]] = []
    for group in groups.values():
        some = rng.sample(group, min(len(group), 10))
        pairs += [(a, b) for a in some for b in some if len(set(a) & set(b)) == shared and a != b][:1]
    return rng.sample(pairs, min(_MOST_PAIRS, len(pairs) // 2))


def _phrases(shard: ParsedShard, function_tags: list[str], splits_text: bool) -> list[_Found]:
    bank = Treebank(shard, splits_text=splits_text)
    found = ((words, head) for head in range(len(bank)) for words in _subtree(bank, head, function_tags))
    return [_Found(words, bank.words[head], bank.sentence_ids[head]) for words, head in found]


def _subtree(bank: Treebank, head: int, function_tags: list[str]) -> Iterator[Words]:
    """The head's whole subtree, if that is a short run with two content words, the head among them."""
    positions = [head]
    for word in positions:
        positions += (dependent for dependent in bank.dependents[word] if bank.tags[dependent] != "PUNCT")
        if len(positions) > _LONGEST:
            return
    words = tuple(bank.words[min(positions) : max(positions) + 1])
    content = [word for word in positions if bank.tags[word] not in function_tags]
    if len(words) == len(positions) and all(words) and head in content and len(content) > 1:
        yield words
