"""/nearest in a collection, in both stores. The large one has an HNSW index in PostgreSQL."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.lists import Remote, ids, refusal, titles

TEXTS = titles(1500)
QUERIES = ["head chef", "computer programmer", "bus driver", "art gallery curator", "primary school head"]


@pytest.fixture(scope="module")
def jobs(service):
    metadata = [
        {"level": text.split()[0], "role": text.split()[2], "half": i % 2 == 0, "rare": i % 100}
        for i, text in enumerate(TEXTS)
    ]
    return Remote(service).create([{"text": t, "metadata": m} for t, m in zip(TEXTS, metadata, strict=True)]).indexed()


def ranked(service, query, texts):
    scores = service.post("/similarity", source=query, candidates=texts)["scores"]
    return [text for _, text in sorted(zip(scores, texts, strict=True), reverse=True)]


def test_a_collection_answers_as_a_list_of_candidates_does(service, jobs):
    listed = service.post("/nearest", queries=QUERIES, candidates=TEXTS)["results"]
    for found, expected in zip(jobs.search(QUERIES), listed, strict=True):
        assert len(found) == 10
        assert len(set(ids(found)) & {neighbor["text"] for neighbor in expected["neighbors"]}) >= 9
        assert found[0]["score"] == pytest.approx(expected["neighbors"][0]["score"], abs=1e-5)


def test_a_rare_filter_still_returns_k(service, jobs):
    for query in QUERIES:
        assert ids(jobs.nearest(query, filter={"rare": 7})) == ranked(service, query, TEXTS[7::100])[:10]
    assert len(jobs.nearest("cook", k=100, filter={"rare": [7, 8], "half": True})) == 15
    assert jobs.nearest("cook", filter={"rare": []}) == jobs.nearest("cook", filter={"absent": 1}) == []
    assert len(jobs.nearest("cook", k=1000, filter={})) == 1000


@pytest.mark.parametrize(("key", "word", "groups"), [("level", 0, 10), ("role", 2, 15)])
def test_large_groups_still_return_k(service, jobs, key, word, groups):
    best = {}
    for text in ranked(service, "senior cook", TEXTS):
        best.setdefault(text.split()[word], text)
    assert ids(jobs.nearest("senior cook", k=15, group_by=key)) == list(best.values())[:groups]


def test_ties_within_a_group_take_no_other_group_s_place(service):
    items = [{"id": f"{text} {i}", "text": text, "metadata": {"job": text}} for text in QUERIES for i in range(4)]
    found = Remote(service).create(items).nearest(QUERIES[0], k=3, group_by="job")
    assert ids(found) == [f"{text} 0" for text in ranked(service, QUERIES[0], QUERIES)[:3]]


def test_the_score_floor_keeps_what_equals_it(jobs):
    found = jobs.nearest("head chef")
    assert jobs.nearest("head chef", min_score=found[3]["score"]) == found[:4]
    assert ids(jobs.nearest(TEXTS[0], min_score=1)) == TEXTS[:1]


def test_equality_is_typed(service):
    values = {"one": 1, "float": 1.0, "text": "1", "true": True, "big": 2**53 + 1, "near": float(2**53), "zero": -0.0}
    items = [{"id": name, "text": "cook", "metadata": {"v": value}} for name, value in values.items()]
    cooks = Remote(service).create([*items, {"id": "x", "text": "cook"}, {"id": "y", "text": "cook"}])
    for wanted, expected in [
        (1, ["float", "one"]),
        ("1", ["text"]),
        ([True, 0], ["true", "zero"]),
        (False, []),
        (2**53, ["near"]),
    ]:
        assert ids(cooks.nearest("cook", filter={"v": wanted})) == expected
    assert ids(cooks.nearest("cook", group_by="v")) == ["big", "float", "near", "text", "true", "x", "y", "zero"]


def test_ties_go_to_identical_text_and_then_to_the_lower_id(service):
    cooks = Remote(service).create([{"id": f"{i:03}", "text": "HEAD CHEF"} for i in range(300, 0, -1)])
    cooks.write([{"id": "z", "text": "Head Chef"}])
    cooks.write([{"id": "000", "text": "head  chef"}, {"id": "other", "text": "bus driver"}])
    assert ids(cooks.nearest("Head Chef", k=3)) == ["z", "000", "001"]
    assert ids(cooks.nearest("Head Chef", k=1)) == ["z"]
    for query in ("kitchen porter", "senior cook", "restaurant manager", "waiter", "pastry maker", "food"):
        assert ids(cooks.nearest(query, k=2)) == ["000", "001"]
    assert ids(cooks.nearest("head chef", k=3, exclude_self=True)) == ["other"]


def test_thousands_of_copies_hide_no_other_item(service):
    copies = [{"id": f"{i:04}", "text": "head chef", "metadata": {"third": i // 2000}} for i in range(6000)]
    listed = Remote(service).create([*TEXTS[:20], *copies, *TEXTS[20:40]]).indexed()
    for query in (f"{text}s" for text in TEXTS[:40]):
        best = ranked(service, query, [*TEXTS[:40], "head chef"])[0]
        assert [one["text"] for one in listed.nearest(query, k=1)] == [best]
    found = listed.nearest("head chefs", k=5, group_by="third")
    assert sorted(one["metadata"]["third"] for one in found[:3]) == [0, 1, 2]
    assert ids(found[3:]) == ranked(service, "head chefs", TEXTS[:40])[:2]
    found = listed.nearest("head chefs", k=1000, filter={"third": 2})
    assert len(set(ids(found)) & set(ids(copies[4000:]))) == 1000


def test_searches_during_writes_see_whole_batches(service):
    texts, done = titles(70), threading.Event()
    jobs = Remote(service).create([{"text": text, "metadata": {"batch": 0, "kept": True}} for text in texts])

    def write():
        try:
            for batch in range(1, 25):
                jobs.write([{"text": text, "metadata": {"batch": batch, "kept": True}} for text in texts])
        finally:
            done.set()

    seen = set()
    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        while not done.is_set() or len(seen) < 1:
            found = [neighbors[0] for neighbors in jobs.search(texts, k=1, filter={"kept": True})]
            assert ids(found) == texts
            (batch,) = {neighbor["metadata"]["batch"] for neighbor in found}
            seen.add(batch)
        writing.result()


@pytest.mark.parametrize(
    ("options", "param"),
    [
        ({"candidates": ["cook"]}, "collection"),
        ({"distinct": True}, "distinct"),
        ({"filter": {"a": {"$gt": 1}}}, "filter"),
        ({"filter": {"a": [[1]]}}, "filter"),
        ({"k": 1001}, "k"),
        ({"collection": "a b"}, "collection"),
        ({"collection": None, "filter": {}}, "filter"),
        ({"collection": None, "group_by": "a"}, "group_by"),
    ],
)
def test_options_that_cannot_apply_are_refused(service, jobs, options, param):
    reply = service.client.post("/nearest", json={"queries": ["cook"], "collection": jobs.name} | options)
    assert refusal(reply, 422)["param"] == param


def test_a_reply_is_limited_however_large_the_metadata(service):
    jobs = Remote(service).create([{"text": text, "metadata": {"note": "n" * 4000}} for text in titles(100)])
    reply = service.client.post("/nearest", json={"queries": ["cook"] * 1000, "collection": jobs.name, "k": 100})
    assert "the reply would pass" in refusal(reply, 422)["message"]
