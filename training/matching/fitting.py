"""Fitting the scorer's two graphs: one for a pair alone, then one for the pair among its rivals."""

import numpy as np
from pydantic import NonNegativeFloat, PositiveInt

from phrasevec.arrays import Floats, Ints
from phrasevec.matching.rivals import list_features
from phrasevec.runtime.graph import Graph
from training.learning.trainer import Schedule, fit
from training.matching.examples import Examples
from training.matching.network import ChoiceLoss, ScorerNetwork, export_mean


class ScorerSettings(Schedule):
    epochs: PositiveInt = 5
    batch: PositiveInt = 128
    hidden: PositiveInt = 48
    networks: PositiveInt = 3
    decay: NonNegativeFloat = 0.5


def fit_scorer(examples: Examples, weights: Floats, chosen: Ints, settings: ScorerSettings) -> tuple[bytes, bytes]:
    """From the `chosen` short lists. `weights` has one for every list."""
    lists, weights = examples.layout, weights / weights[chosen].mean()

    def fit_graph(name: str, features: Floats) -> bytes:
        networks = []
        for seed in range(settings.seed, settings.seed + settings.networks):
            rng = np.random.default_rng(seed)
            sample = features[lists.select(rng.choice(chosen, 2000))[1]]
            networks.append(network := ScorerNetwork(sample, settings.hidden, settings.decay, rng))
            loss = ChoiceLoss(network, features, lists, examples.is_right, weights, chosen)
            fit(name, network.params, [loss], settings.model_copy(update={"seed": seed}))
        return export_mean(networks)

    pair_graph = fit_graph("pairs", examples.pairs)
    run = Graph(pair_graph)
    logits = np.concatenate([run(features=part)[0].ravel() for part in np.array_split(examples.pairs, 64)])
    return pair_graph, fit_graph("lists", list_features(examples.pairs, examples.rivals, logits, lists))
