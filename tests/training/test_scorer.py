"""phrasevec-train scorer"""

import json
import random

import numpy as np
import pytest

import phrasevec
from phrasevec.arrays import offsets_of
from phrasevec.runtime.graph import Graph
from phrasevec.text.forest import Layout
from tests.lists import titles
from tests.training.forests import check_gradients, shake
from tests.training.measuring import train
from training.matching.network import ChoiceLoss, Choices, Inputs, ScorerNetwork, export_mean

FILLED = np.arange(60).reshape(20, 3) % 4 > 0


def network_and_inputs(rng, has_columns):
    """The dense columns come last, as the graph takes them."""
    features, columns = rng.standard_normal((20, 5)) + 3, rng.standard_normal((20, 3, 4))
    columns[..., 0] = FILLED
    inputs = Inputs(features, columns[FILLED], offsets_of(FILLED.sum(axis=1))) if has_columns else Inputs(features)
    network = ScorerNetwork(inputs, 4, 0, rng)
    shake(network.params, rng)
    return network, inputs, {"columns": columns.astype(np.float32)} if has_columns else {}


@pytest.mark.parametrize("has_columns", [False, True])
def test_the_gradient_is_that_of_the_loss(has_columns):
    rng = np.random.default_rng(0)
    network, inputs, _ = network_and_inputs(rng, has_columns)
    is_right = np.isin(np.arange(20), [0, 9, 10])  # lists with one answer, with none and with two
    loss = ChoiceLoss(network, Choices(inputs, Layout([3, 5, 11, 1]), is_right, rng.random(4), rng.random(20)))
    check_gradients(lambda: loss(np.arange(4), np.random.default_rng(0)), network.params, rng)


@pytest.mark.parametrize("has_columns", [False, True])
def test_the_graph_gives_the_mean_of_its_networks(has_columns):
    rng = np.random.default_rng(0)
    (first, inputs, columns), (second, *_) = (network_and_inputs(rng, has_columns) for _ in range(2))
    (logits,) = Graph(export_mean([first, second], inputs))(features=inputs.features.astype(np.float32), **columns)
    np.testing.assert_allclose(logits.ravel(), (first.forward(inputs)[0] + second.forward(inputs)[0]) / 2, atol=1e-3)


def test_the_graph_does_not_extrapolate_beyond_what_it_was_fitted_to():
    network, inputs, _ = network_and_inputs(np.random.default_rng(0), has_columns=False)
    most = inputs.features.max(axis=0, keepdims=True).astype(np.float32)
    graph = Graph(export_mean([network], inputs))
    np.testing.assert_allclose(graph(features=10 * most)[0].ravel(), network.forward(Inputs(most))[0], atol=1e-3)


@pytest.fixture(scope="module")
def scorer(tmp_path_factory):
    """Fitted to two lists in which a query is an entry with a letter left out."""
    folder, rng = tmp_path_factory.mktemp("scorer"), random.Random(0)
    for seed in range(2):
        texts, place = titles(120, seed), folder / "lists" / "jobs" / str(seed)
        place.mkdir(parents=True)
        slips = [text[:cut] + text[cut + 1 :] for text in texts for cut in [rng.randrange(len(text))]]
        (place / "reference.csv").write_text("text,key\n" + "".join(f"{text},{text}\n" for text in texts))
        (place / "queries.csv").write_text("text,keys\n" + "".join(map("{},{}\n".format, slips, texts)))
    train("scorer", "--lists", folder / "lists", "--out", folder / "scorer", "--generated", 1, "--workers", 1)
    return folder / "scorer"


def test_a_fitted_scorer_reports_held_out_figures_and_is_served(scorer):
    assert json.loads((scorer / "held-out.json").read_text())["jobs"]["right"] > 95
    listed = titles(60, 7)
    found, missing = phrasevec.load(scorer=scorer).match([listed[0][:-1], "violin"], listed)
    assert found["id"] == 0
    assert found["confidence"] > missing["confidence"]
    assert "meaning_cosine" in json.loads((scorer / "manifest.json").read_text())["features"]["pair"]["features"]


@pytest.mark.parametrize(
    ("file", "change", "cause"),
    [
        ("pair.onnx", lambda data: data[:-1], "pair.onnx"),
        ("manifest.json", lambda data: data.replace(b'"format": 2', b'"format": 99'), "upgrade phrasevec"),
        ("manifest.json", lambda data: b"{}", "not a scorer's manifest"),
    ],
)
def test_a_damaged_or_newer_scorer_is_refused(scorer, tmp_path, file, change, cause):
    for path in scorer.iterdir():
        (tmp_path / path.name).write_bytes(change(path.read_bytes()) if path.name == file else path.read_bytes())
    with pytest.raises(phrasevec.ModelError, match=cause):
        phrasevec.load(scorer=tmp_path)


def test_it_does_not_write_over_another_folder(scorer, tiny_model):
    with pytest.raises(SystemExit, match="not a scorer's folder"):
        train("scorer", "--lists", scorer.parent / "lists", "--out", tiny_model)
