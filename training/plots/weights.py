"""How much FCT weighs a word, by its tag."""

import numpy as np
from matplotlib.figure import Figure

from phrasevec.arrays import Floats
from phrasevec.composers.features import Features
from phrasevec.composers.keys import KeyTable
from phrasevec.model.contents import ModelContents
from phrasevec.model.manifest import WeightedSumSpec
from phrasevec.text.forest import Forest
from training.plots.sample import choose_composer, parsed_lexicon
from training.stored_weights import read_weights

_FEWEST_WORDS = 10  # a box needs this many
_MOST_TAGS = 24


def draw_weights(figure: Figure, model: ModelContents, composer: str | None) -> None:
    """A tag's own feature says little, as a dozen others overlap it. So this draws lambda in real phrases."""
    name = choose_composer(
        model, composer, lambda spec: isinstance(spec, WeightedSumSpec) and bool(spec.templates), "feature weights"
    )
    forest = parsed_lexicon(model)
    weights, is_head = mean_lambdas(model, name, forest), forest.sides == 2
    common = np.argsort(-np.bincount(forest.tags), kind="stable")[:_MOST_TAGS]
    tags = [tag for tag in common if (forest.tags == tag).sum() >= _FEWEST_WORDS] or [common[0]]
    tags.sort(key=lambda tag: float(np.median(weights[forest.tags == tag])))

    figure.set_size_inches(7, 1.4 + 0.34 * len(tags))
    axes = figure.add_subplot()
    for role, words, shift, colour in (("head", is_head, 0.18, "#d6604d"), ("other word", ~is_head, -0.18, "#4393c3")):
        groups = {row: weights[words & (forest.tags == tag)] for row, tag in enumerate(tags)}
        if groups := {row: group for row, group in groups.items() if len(group) >= _FEWEST_WORDS}:
            axes.boxplot(
                list(groups.values()),
                positions=[row + shift for row in groups],
                widths=0.3,
                whis=(5, 95),
                orientation="horizontal",
                showfliers=False,
                patch_artist=True,
                boxprops={"facecolor": colour},
                medianprops={"color": "black"},
                label=role,
            )
            axes.legend(loc="lower right", frameon=False)
    axes.axvline(1, color="0.5", linestyle=":", zorder=0)
    axes.set_yticks(range(len(tags)), [f"{model.description.tags[t]} ({(forest.tags == t).sum():,})" for t in tags])
    axes.set_xlabel("a word's mean lambda; the plain sum has 1; whiskers at 5% and 95%")
    axes.set_title(f"{model.description.name}, {name}: weights by tag in {len(forest):,} common phrases")


def mean_lambdas(model: ModelContents, name: str, forest: Forest) -> Floats:
    """For each word, its lambda averaged over the dimensions."""
    exported = model.composers[name]
    assert isinstance(exported.spec, WeightedSumSpec)
    bias, alpha = read_weights(exported.graph)
    rows = KeyTable(exported.keys).rows(Features(exported.spec.templates, model.inventory).keys(forest))
    means: Floats = bias.mean() + alpha.mean(axis=1)[rows].sum(axis=0)
    return means
