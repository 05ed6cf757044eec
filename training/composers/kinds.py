"""Every `kind` that a recipe can name, and the function that makes a new one."""

from collections.abc import Callable
from functools import partial

from training.composers import classic, gated, lexical, tree, weighted_sum
from training.composers.base import Composer, Servable, Setup

SERVED: dict[str, Callable[[Setup], Servable]] = {
    "dependency": partial(tree.new, keyed_by="relation", most=31),
    "tag-rnn": partial(tree.new, keyed_by="tags", most=16),
    "rnn": tree.new,
    "fulladd": partial(tree.new, squash=False),
    "fct": weighted_sum.new,
    "wsum": partial(weighted_sum.new, templates=["word"]),
    "add": partial(weighted_sum.new, templates=[]),
    "gated": gated.new,
}
SCORED_ONLY: dict[str, Callable[[Setup], Composer]] = {
    "weighted-add": lambda _: classic.WeightedAdd(),
    "mult": lambda _: classic.Mult(),
    "dilation": lambda _: classic.Dilation(),
    "lexfunc": lexical.Lexfunc,
    "fulllex": lexical.Fulllex,
}
WITHOUT_WEIGHTS = ("add", "mult")


def new_composer(kind: str, setup: Setup) -> Composer:
    return (SERVED.get(kind) or SCORED_ONLY[kind])(setup)
