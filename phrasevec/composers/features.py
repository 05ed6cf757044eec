"""FCT's sparse binary features: each template gives every word at most one."""

from collections.abc import Sequence
from functools import cached_property
from math import prod

import numpy as np

from phrasevec.arrays import Ints
from phrasevec.composers.keys import Inventory
from phrasevec.text.forest import Forest

FARTHEST = 4  # greater distances from the head share one feature

# A template is a product of facts about a word, written "tag*distance".
_COMPOUND_PARTS = ("is_head", "distance", "head_tag", "previous_tag", "next_tag")
FCT_TEMPLATES = (
    *("previous_tag", "tag", "next_tag"),
    *("previous_cluster", "cluster", "next_cluster"),
    *("function*previous_word", "function*word", "function*next_word"),
    *("is_head", "distance", "head_tag", "head_cluster"),
    *(f"{own}*{other}" for own in ("tag", "cluster") for other in _COMPOUND_PARTS),
)
ABSENT = -(2**40)  # stays negative through any template's arithmetic


class Features:
    """Numbers every possible feature of some templates. Key 0 means that a template did not fire."""

    def __init__(self, templates: Sequence[str], inventory: Inventory) -> None:
        self.templates = list(templates)
        self._inventory = inventory
        self._facts = [template.split("*") for template in templates]
        kinds = {"word": inventory.words, "tag": inventory.tags, "cluster": int(inventory.clusters.max()) + 1}
        self._sizes = {"function": 1, "is_head": 2, "distance": 2 * FARTHEST + 1}
        for kind, size in kinds.items():
            self._sizes |= {kind: size, f"head_{kind}": size, f"previous_{kind}": size + 1, f"next_{kind}": size + 1}
        self.firsts = np.cumsum([1, *(prod(self._sizes[fact] for fact in facts) for facts in self._facts)])

    def keys(self, forest: Forest) -> Ints:
        """One row a template, one column a word."""
        words = _WordFacts(forest, self._inventory, self._sizes)
        keys = np.empty((len(self._facts), len(forest.words)), np.int64)
        for row, (first, *rest) in enumerate(self._facts):
            key = words[first]
            for fact in rest:
                key = key * self._sizes[fact] + words[fact]
            keys[row] = key
        keys += self.firsts[:-1, None]
        return keys.clip(min=0)


class _WordFacts(dict[str, Ints]):
    """Works each fact out when a template first asks for it."""

    def __init__(self, forest: Forest, inventory: Inventory, sizes: dict[str, int]) -> None:
        super().__init__(word=forest.words, tag=forest.tags, cluster=inventory.clusters[forest.words])
        self._forest, self._inventory, self._sizes = forest, inventory, sizes

    @cached_property
    def _head(self) -> Ints:
        return self._forest.roots[self._forest.layout.phrases]

    def __missing__(self, fact: str) -> Ints:
        layout = self._forest.layout
        match fact.split("_"):
            case ["previous", kind]:
                values = layout.previous(self[kind], edge=self._sizes[kind])
            case ["next", kind]:
                values = layout.following(self[kind], edge=self._sizes[kind])
            case ["head", kind]:
                values = np.where(self["is_head"], ABSENT, self[kind][self._head])
            case ["is", "head"]:
                values = (layout.indices == self._head).astype(np.int64)
            case ["distance"]:
                values = (layout.indices - self._head).clip(-FARTHEST, FARTHEST) + FARTHEST
            case _:
                values = np.where(self._inventory.is_function_tag[self["tag"]], 0, ABSENT)
        self[fact] = values
        return values
