"""Heat maps of a tree composer's matrices, as in figures 3 and 4 of Muraoka (2014)."""

from collections.abc import Sequence
from math import ceil

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from phrasevec.arrays import Floats
from phrasevec.composers.joins import KeyedBy
from phrasevec.errors import UserError, excerpt
from phrasevec.model.contents import ModelContents
from phrasevec.model.manifest import TreeSpec
from phrasevec.text.labels import Labels
from training.plots.drawing import panels
from training.plots.sample import choose_composer
from training.stored_weights import tree_matrices

# The thesis draws these: adjective, compound, subject and determiner.
_FIRST = ("amod", "compound", "nsubj", "det", "dobj", "pobj")
_USUAL_PANELS = 6


def draw_matrices(
    figure: Figure, model: ModelContents, composer: str | None, relations: Sequence[str], dims: int
) -> None:
    """`relations` may be just "all". Only the first `dims` dimensions are drawn, so that a diagonal can be seen."""
    name = choose_composer(model, composer, lambda spec: isinstance(spec, TreeSpec), "matrices")
    exported = model.composers[name]
    assert isinstance(exported.spec, TreeSpec)
    weights, _ = tree_matrices(exported)
    labels = _labels(model, exported.spec.keyed_by, exported.keys.tolist())
    chosen = _chosen(labels, relations, Labels(model.description.relations))
    dim = weights.shape[2]
    halves = weights[chosen].reshape(len(chosen), 2, dim, dim)
    limit = float(np.percentile(np.abs(halves.diagonal(axis1=2, axis2=3)), 98)) or 1.0
    grid = panels(figure, len(chosen), 3 if len(chosen) > 4 else 2, 3.1, 2.15)
    for axes, matrix, both in zip(grid, chosen, halves, strict=True):
        image = _heat_map(axes, both, min(dims, dim), limit, labels[matrix])
    figure.colorbar(image, ax=grid, shrink=0.8, aspect=10 * ceil(len(chosen) ** 0.5), label="weight")
    shown = f"the first {dims} of {dim}" if dims < dim else f"all {dim}"
    figure.suptitle(f"{model.description.name}, {name}: {shown} dimensions, and each diagonal's mean")


def _labels(model: ModelContents, keyed_by: KeyedBy, keys: Sequence[int]) -> list[tuple[str, int | None]]:
    """For each matrix, what it joins, and the dependent's side."""
    if keyed_by == "nothing":
        return [("every relation", None)]
    tags, relations = [*model.description.tags, "?"], [*model.description.relations, "?"]

    def label(key: int) -> str:
        return relations[key] if keyed_by == "relation" else f"{tags[key % len(tags)]}>{tags[key // len(tags)]}"

    return [("other", 0), ("other", 1), *((label(key // 2), key % 2) for key in keys)]


def _chosen(labels: Sequence[tuple[str, int | None]], wanted: Sequence[str], relations: Labels) -> list[int]:
    names = [name for name, _ in labels]

    def matrices(name: str) -> list[int]:
        if name not in names and relations.knows(name):
            name = relations.names[relations.find(name)]
        return [matrix for matrix, own in enumerate(names) if own == name]

    everything = sorted(range(len(names)), key=lambda matrix: names[matrix] == "other")
    if list(wanted) == ["all"]:
        return everything
    if not wanted:
        first = [matrix for name in _FIRST for matrix in matrices(name)[:1]]
        return list(dict.fromkeys(first + everything))[:_USUAL_PANELS]
    if missing := [name for name in wanted if not matrices(name)]:
        raise UserError(f"{excerpt(missing[0])} has no matrix of its own; choose from {', '.join(sorted(set(names)))}")
    return list(dict.fromkeys(matrix for name in wanted for matrix in matrices(name)))


def _heat_map(axes: Axes, halves: Floats, dims: int, limit: float, label: tuple[str, int | None]) -> AxesImage:
    """A row for each dimension of the phrase; the left word's columns, then the right word's."""
    name, side = label
    roles = ("left", "right") if side is None else ("head", "dependent") if side else ("dependent", "head")
    image = axes.imshow(
        np.hstack([half[:dims, :dims].T for half in halves]),
        cmap="RdBu_r",
        vmin=-limit,
        vmax=limit,
        interpolation="none",
    )
    axes.axvline(dims - 0.5, color="0.3", linewidth=0.6)
    means = [f"{role}: {half.diagonal().mean():.2f}" for role, half in zip(roles, halves, strict=True)]
    axes.set_xticks([dims / 2, 3 * dims / 2], means)
    axes.set(title=name, yticks=[])
    axes.tick_params(length=0)
    return image
