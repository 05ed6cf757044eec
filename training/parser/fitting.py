"""Fitting the phrase parser to fragments, and measuring it on others."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Ints
from phrasevec.model.manifest import Description
from phrasevec.progress import say
from phrasevec.text.forest import Forest, Layout
from phrasevec.text.labels import Labels
from phrasevec.text.parser import Parser, ending_ids, parser_inputs
from phrasevec.text.vocabulary import Vocabulary
from training.corpus.trees import Tree
from training.learning.trainer import Schedule, fit
from training.parser.export import export_parser
from training.parser.network import ParserNetwork

_UNKNOWN_SHARE = 0.05  # of words that lose their id in training, as unknown words do in service


class ParserSettings(Schedule):
    width: int = 48
    depth: int = 2


class Accuracy(NamedTuple):
    tags: float
    heads: float
    heads_and_relations: float


def gold_forest(trees: Sequence[Tree], words: Ints, description: Description) -> Forest:
    layout = Layout([len(tree.words) for tree in trees])

    def ids(labels: Labels, names: list[str]) -> Ints:
        found = {name: labels.find(name) for name in set(names)}
        return np.array([found[name] for name in names])

    return Forest(
        layout,
        words,
        tags=ids(Labels(description.tags), [tag for tree in trees for tag in tree.tags]),
        heads=np.array([head for tree in trees for head in tree.heads]) + layout.starts,
        relations=ids(Labels(description.relations), [relation for tree in trees for relation in tree.relations]),
    )


@dataclass
class ParserObjective:
    network: ParserNetwork
    gold: Forest  # its words index `forms`
    forms: list[str]
    vocabulary: Vocabulary

    def __post_init__(self) -> None:
        self._ids = self.vocabulary.ids(self.forms)
        self._vectors = self.vocabulary.vectors(self.forms, self._ids)
        self._endings = ending_ids(self.forms)

    def __len__(self) -> int:
        return len(self.gold)

    def __call__(self, batch: Ints, rng: np.random.Generator) -> float:
        gold = self.gold.select(batch)
        ids = np.where(rng.random(len(gold.words)) < _UNKNOWN_SHARE, self.vocabulary.unknown, self._ids[gold.words])
        inputs = parser_inputs(gold.layout, ids, self._endings[gold.words])
        return self.network.loss(gold, self._vectors[gold.words], inputs)


def fit_parser(
    trees: Sequence[Tree],
    vocabulary: Vocabulary,
    description: Description,
    settings: ParserSettings,
    checkpoint: Path | None = None,
) -> bytes:
    forms: dict[str, int] = {}
    words = np.array([forms.setdefault(word, len(forms)) for tree in trees for word in tree.words])
    sizes = vocabulary.dim, len(description.tags), len(description.relations), settings.width, settings.depth
    network = ParserNetwork(*sizes, np.random.default_rng(settings.seed))
    objective = ParserObjective(network, gold_forest(trees, words, description), list(forms), vocabulary)
    fit("parser", network.params, [objective], settings, checkpoint)
    return export_parser(network, description.relations.index("root"))


def parse_all(parser: Parser, vocabulary: Vocabulary, phrases: Sequence[Sequence[str]]) -> Forest:
    parts = []
    for start in range(0, len(phrases), 512):
        part = phrases[start : start + 512]
        forms = [word for phrase in part for word in phrase]
        words = vocabulary.read(forms, vocabulary.ids(forms))
        parts.append(parser.parse(Layout([len(phrase) for phrase in part]), words, words.vectors()))
    layout = Layout([len(phrase) for phrase in phrases])
    columns = [(part.words, part.tags, part.heads - part.layout.starts, part.relations) for part in parts]
    words, tags, heads, relations = np.concatenate(columns, axis=1)
    return Forest(layout, words, tags, heads + layout.starts, relations)


def accuracy(parser: Parser, vocabulary: Vocabulary, description: Description, trees: Sequence[Tree]) -> Accuracy:
    found = parse_all(parser, vocabulary, [tree.words for tree in trees])
    gold = gold_forest(trees, found.words, description)
    heads = found.heads == gold.heads
    right = found.tags == gold.tags, heads, heads & (found.relations == gold.relations)
    return Accuracy(*(float(words.mean()) for words in right))


def fit_and_report(
    trees: Sequence[Tree],
    vocabulary: Vocabulary,
    description: Description,
    settings: ParserSettings,
    checkpoint: Path | None = None,
) -> bytes:
    """Fit on all but the last fiftieth of the fragments, and measure on that."""
    split = len(trees) - len(trees) // 50
    graph = fit_parser(trees[:split], vocabulary, description, settings, checkpoint)
    if unseen := trees[split:]:
        tags, heads, both = accuracy(Parser(graph, vocabulary), vocabulary, description, unseen)
        say(f"parser on {len(unseen):,} unseen fragments: tags {tags:.1%}, heads {heads:.1%}, labelled {both:.1%}")
    return graph
