import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.service.phrase_requests import COMPOSERS, any_text, parse, phrases, vectors


@settings(max_examples=20)
@given(st.lists(st.tuples(phrases, phrases), min_size=1, max_size=6), st.sampled_from(COMPOSERS))
def test_scores_are_the_cosines_of_the_composed_vectors(server, pairs, composer):
    left, right = (vectors(server, side, composer=composer) for side in zip(*pairs, strict=True))
    reply = server.post("/similarity", pairs=pairs, composer=composer)
    assert reply["composer"] == composer
    assert reply["scores"] == pytest.approx((left * right).sum(axis=1), abs=1e-5)


@settings(max_examples=20)
@given(any_text, any_text)
def test_scores_are_symmetric_and_never_pass_one(server, a, b):
    same, there, back = scores = server.post("/similarity", pairs=[[a, a], [a, b], [b, a]])["scores"]
    assert (same, there) == pytest.approx((1, back), abs=1e-5)
    assert np.abs(scores).max() <= 1


def test_a_source_with_candidates_is_the_same_as_its_pairs(server):
    source, candidates = "vast zxqvw amount", ["large quantity", parse("tax", "credit"), "qqqjk zxqvw"]
    one, other = (
        server.post("/similarity", source=source, candidates=candidates),
        server.post("/similarity", pairs=[[source, candidate] for candidate in candidates]),
    )
    assert one["scores"] == pytest.approx(other["scores"], abs=1e-5)
    assert one["unknown"] == other["unknown"] == [["zxqvw"], ["zxqvw"], ["zxqvw", "qqqjk"]]


def test_the_reply_names_its_model_and_warns_of_either_side(server):
    info = server.client.get("/info").json()
    reply = server.post("/similarity", pairs=[[parse("red LEFT"), parse("house RIGHT")]])
    assert (reply["model"], reply["composer"]) == (info["model"], info["default_composer"])
    assert len(reply["warnings"]) == 2


def test_the_most_candidates_are_all_scored_in_order(server):
    scores = server.post("/similarity", source="dog", candidates=["dog", "tax"] * 5000)["scores"]
    assert scores == pytest.approx([1, scores[1]] * 5000, abs=1e-5)
    assert scores[1] < 0.9
