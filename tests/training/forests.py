"""Random trees, and gradients by finite differences."""

import numpy as np

from phrasevec.composers.keys import Inventory
from phrasevec.text.forest import Forest, Layout
from training.composers.base import Architecture, Setup
from training.composers.kinds import new_composer

DIM, WORDS, TAGS, RELATIONS = 6, 12, 4, 5
INVENTORY = Inventory(WORDS + 1, TAGS + 1, RELATIONS + 1, np.arange(WORDS + 1) % 3, np.array([1, 0, 0, 0, 0]))
TREES = [(kind, start) for kind in ("dependency", "tag-rnn", "rnn", "fulladd") for start in ("sum", "thesis")]
SERVED = TREES + [(kind, "sum") for kind in ("fct", "wsum", "add", "gated", "gated in blocks")]
ALL = SERVED + [(kind, "sum") for kind in ("weighted-add", "mult", "dilation", "lexfunc", "fulllex")]


def random_forest(rng, count, shortest=1, longest=6):
    """Any tree may come up, crossing arcs included, and so may the unknown tag and relation."""
    layout = Layout(rng.integers(shortest, longest + 1, count))
    heads = layout.indices.copy()
    for start, length in zip(layout.offsets, layout.lengths, strict=False):
        order = start + rng.permutation(length)
        for placed in range(1, length):
            heads[order[placed]] = order[rng.integers(placed)]
    words, tags, relations = (rng.integers(size, size=len(heads)) for size in (WORDS, TAGS + 1, RELATIONS + 1))
    return Forest(layout, words, tags, heads, relations)


def random_composer(kind, start, rng, dtype=np.float64):
    """Some keys have weights of their own and some have none. No weight is still at its start."""
    size = 40 if kind == "fct" else 5
    kind, shape = ("gated", {"blocks": 3, "full_matrix": False}) if kind == "gated in blocks" else (kind, {})
    setup = Setup(Architecture(start=start, size=size, **shape), DIM, INVENTORY, [random_forest(rng, 200)])
    composer = new_composer(kind, setup)
    shake(composer.params, rng, dtype)
    return composer


def params_of(encode):
    return encode.composer.params + [encode.words] * encode.tune_words


def shake(params, rng, dtype=np.float64):
    for param in params:
        param.value = (param.value + 0.2 * rng.standard_normal(param.value.shape)).astype(dtype)


def check_gradients(loss, params, rng):
    """`loss()` returns a number and leaves its gradient on the weights. Each is probed along random directions."""
    loss()
    gradients = [_dense_gradient(param) for param in params]
    for number, (param, gradient) in enumerate(zip(params, gradients, strict=True)):
        assert gradient.any(), f"weights {number} got no gradient"
        for _ in range(2):
            start, direction = param.value.copy(), rng.standard_normal(param.value.shape)
            param.value[...] = start + 1e-6 * direction
            above = loss()
            param.value[...] = start - 1e-6 * direction
            below = loss()
            param.value[...] = start
            expected = (above - below) / 2e-6
            np.testing.assert_allclose(np.vdot(gradient, direction), expected, 1e-5, 1e-7, err_msg=f"weights {number}")


def _dense_gradient(param):
    gradient = np.zeros_like(param.value)
    if taken := param.take_gradient():
        gradient[taken[0]] = taken[1]
    return gradient
