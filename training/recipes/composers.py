"""From a recipe's kind of composer to a new one, with weights for the keys that its examples have."""

from collections.abc import Sequence

import numpy as np

from phrasevec.arrays import Ints
from phrasevec.composers.features import Features
from phrasevec.composers.joins import KeyedBy, join_keys
from phrasevec.composers.keys import Inventory, KeyTable
from phrasevec.text.forest import Forest
from training.composers.base import Composer
from training.composers.classic import Dilation, Mult, WeightedAdd
from training.composers.frequent_keys import frequent_keys
from training.composers.gated import GatedComposer
from training.composers.lexical import Fulllex, Lexfunc, WordMatrices
from training.composers.tree import ThesisComposer, TreeComposer
from training.composers.weighted_sum import WeightedSum
from training.recipes import recipe

_KEYED_BY: dict[str, KeyedBy] = {"dependency": "relation", "tag-rnn": "tags", "rnn": "nothing", "fulladd": "nothing"}
_SIZES = {"dependency": 31, "tag-rnn": 16, "gated": 128}
_MOST_FEATURES = 20_000
_LEAST_FOR_A_MATRIX = 20
_LEAST_FOR_A_FEATURE = 5
_SURVEYED = 200_000  # phrases of each kind of example


def new_composer(settings: recipe.Composer, dim: int, inventory: Inventory, examples: Sequence[Forest]) -> Composer:
    rng, kind = np.random.default_rng(settings.seed), settings.kind
    size = settings.size or _SIZES.get(kind, _MOST_FEATURES)
    seen = [forest.select(np.arange(0, len(forest), len(forest) // _SURVEYED + 1)) for forest in examples]

    def table(keys: list[Ints], least_count: int) -> KeyTable:
        return frequent_keys(np.concatenate([np.empty(0, np.int64), *keys]), most=size, least_count=least_count)

    match kind:
        case "dependency" | "tag-rnn" | "rnn" | "fulladd":
            keyed_by, squash = _KEYED_BY[kind], kind != "fulladd"
            joins = [join_keys(forest, keyed_by, inventory)[_has_label(forest, inventory)] for forest in seen]
            matrices = table(joins if keyed_by != "nothing" else [], _LEAST_FOR_A_MATRIX)
            if settings.start == "thesis":
                return ThesisComposer(dim, inventory, matrices, keyed_by, rng, squash=squash)
            return TreeComposer(dim, inventory, matrices, keyed_by, squash=squash)
        case "fct" | "wsum" | "add":
            features = Features({"fct": settings.templates, "wsum": ["word"], "add": []}[kind], inventory)
            fired = [keys[keys > 0] for keys in map(features.keys, seen)]
            return WeightedSum(dim, features, table(fired, _LEAST_FOR_A_FEATURE))
        case "gated":
            return GatedComposer(dim, inventory, size, rng)
        case "lexfunc" | "fulllex":
            words = WordMatrices(dim, table([forest.words for forest in seen], _LEAST_FOR_A_FEATURE), rng)
            return Lexfunc(words) if kind == "lexfunc" else Fulllex(dim, words)
        case "weighted-add":
            return WeightedAdd()
        case "mult":
            return Mult()
        case "dilation":
            return Dilation()


def _has_label(forest: Forest, inventory: Inventory) -> Ints:
    """The words with a head and a known relation to it. The others belong to the shared matrices."""
    return np.flatnonzero((forest.sides < 2) & (forest.relations < inventory.relations - 1))
