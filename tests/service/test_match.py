"""POST /match, against candidates."""

import pytest

from tests.lists import ids, titles
from tests.service.phrase_requests import error_of

LISTED = ["Corvale Ltd", "Norvale Limited (UK)", "truck driver", "Truck Driver"]


def matches(server, queries, **body):
    return [result["matches"] for result in server.post("/match", queries=queries, **body)["results"]]


def test_it_answers_as_the_library_does_however_many_queries_there_are(server, model):
    queries, listed = titles(150, 1), titles(400)
    expected = [
        {field: pytest.approx(record[field], abs=1e-4) for field in ("id", "text", "confidence", "score")}
        for record in model.match(queries, listed, k=2)
    ]
    assert [one for found in matches(server, queries, candidates=listed, k=2) for one in found] == expected
    assert matches(server, queries[-1:], candidates=listed) == [expected[-2:-1]]


def test_a_reply_names_its_model_its_scorer_and_the_unknown_words(server):
    reply, info = server.post("/match", queries=["Norvale Ltd"], candidates=LISTED), server.client.get("/info").json()
    assert (reply["model"], reply["scorer"], reply["warnings"]) == (info["model"], info["scorer"], [])
    assert reply["results"][0]["unknown"] == ["norvale"]


def test_the_floor_keeps_what_equals_it(server):
    (found,) = matches(server, ["Norvale Ltd"], candidates=LISTED, k=4)
    assert matches(server, ["Norvale Ltd"], candidates=LISTED, k=4, min_confidence=found[1]["confidence"]) == [
        found[:2]
    ]
    assert matches(server, ["banana"], candidates=LISTED, min_confidence=0.5) == [[]]


def test_explain_pairs_words_and_leaves_the_rest(server):
    ((one,),) = matches(server, ["Norvale Ltd 1999"], candidates=LISTED, explain=True)
    assert one["words"] == {
        "paired": [["norvale", "norvale"], ["ltd", "limited"]],
        "query_left_over": ["1999"],
        "match_left_over": ["uk"],
    }


def test_ties_go_to_identical_text_and_exclude_self_leaves_out_both(server):
    assert ids(matches(server, ["Truck Driver"], candidates=LISTED, k=2)[0]) == [3, 2]
    assert sorted(ids(matches(server, ["Truck Driver"], candidates=LISTED, k=4, exclude_self=True)[0])) == [0, 1]
    assert matches(server, ["chef"], candidates=["Chef"], exclude_self=True) == [[]]


def test_tokens_are_matched_as_their_text(server):
    query = {"tokens": [{"text": "lorry"}, {"text": "driver"}]}
    assert matches(server, [query], candidates=LISTED) == matches(server, ["lorry driver"], candidates=LISTED)


@pytest.mark.parametrize(
    ("body", "param"),
    [
        ({}, "candidates"),
        ({"candidates": ["cook", " "]}, "candidates[1]"),
        ({"candidates": ["cook"], "min_confidence": 90}, "min_confidence"),
        ({"candidates": ["cook"], "k": 1001}, "k"),
        ({"candidates": ["cook"], "filter": {"a": 1}}, "filter"),
        ({"candidates": ["cook"] * 10_001}, "candidates"),
    ],
)
def test_a_bad_request_names_its_field(server, body, param):
    assert error_of(server.client.post("/match", json={"queries": ["chef"]} | body), 422)["param"] == param
