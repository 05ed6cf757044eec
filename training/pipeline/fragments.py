"""The phrase parser's training data, and the tags and relations that it holds."""

import random
from collections import Counter
from functools import partial

from phrasevec.model.manifest import Description
from training.corpus.census import FUNCTION_TAGS
from training.corpus.fragments import cut_fragments
from training.corpus.held_out import HeldOut
from training.corpus.parsed import ParsedShard
from training.corpus.trees import Tree, Treebank
from training.pipeline.parsing import Corpus


def collect_fragments(corpus: Corpus, held_out: HeldOut, most_shards: int, *, splits_text: bool = True) -> list[Tree]:
    cut = partial(_cut, splits_text=splits_text)
    return [tree for trees in corpus.map("fragments", cut, most_shards) for tree in trees if tree.words not in held_out]


def _cut(shard: ParsedShard, splits_text: bool) -> list[Tree]:
    return cut_fragments(Treebank(shard, splits_text=splits_text), random.Random(len(shard)))


def describe(name: str, default_composer: str, trees: list[Tree], *, splits_text: bool = True) -> Description:
    """A model takes its tags and relations from its data, commonest first."""
    tags = [tag for tag, _ in Counter(tag for tree in trees for tag in tree.tags).most_common()]
    relations = Counter(relation for tree in trees for relation in tree.relations)
    return Description(
        name=name,
        splits_text=splits_text,
        tags=tags,
        function_tags=[tag for tag in tags if tag in FUNCTION_TAGS],
        relations=[relation for relation, _ in relations.most_common()],
        default_composer=default_composer,
    )
