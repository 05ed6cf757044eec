"""/match in a collection, in both stores. The large one has an HNSW index in PostgreSQL."""

import pytest

from tests.lists import Remote, ids, refusal, titles
from tests.servers import running

TEXTS = titles(1500)
QUERIES = [text[:-3] + text[-2:] for text in TEXTS[:60]]


@pytest.fixture(scope="module")
def jobs(service):
    items = [{"text": text, "metadata": {"role": text.split()[2], "rare": i % 100}} for i, text in enumerate(TEXTS)]
    return Remote(service).create(items)


def test_a_collection_answers_as_a_list_of_candidates_does(service, jobs):
    listed = service.post("/match", queries=QUERIES, candidates=TEXTS)["results"]
    found = [best for (best,) in jobs.match(QUERIES)]
    assert ids(found) == TEXTS[:60]
    assert [one["metadata"]["rare"] for one in found] == list(range(60))
    expected = [result["matches"][0]["confidence"] for result in listed]
    assert [one["confidence"] for one in found] == pytest.approx(expected, abs=0.02)


def test_a_filter_holds_for_meaning_and_for_spelling(jobs):
    (found,) = jobs.match([TEXTS[0]], k=100, filter={"rare": 7})
    assert sorted(ids(found)) == sorted(TEXTS[7::100])
    assert jobs.match(["cook"], filter={"rare": []}) == [[]]


def test_a_group_is_shown_once_with_the_confidence_of_all_its_labels(service, jobs):
    (found,) = jobs.match(["senior cook"], k=15, group_by="role")
    assert len({one["metadata"]["role"] for one in found}) == 15
    assert found[0]["metadata"]["role"] == "cook"
    labels = [{"text": text, "metadata": {"job": "d"}} for text in ("truck driver", "lorry drivers", "HGV driver")]
    drivers = Remote(service).create([*labels, {"text": "chef"}])
    (apart,), (pooled,) = drivers.match(["lorry driver"], k=3), drivers.match(["lorry driver"], k=3, group_by="job")
    assert ids(pooled) == [apart[0]["id"], "chef"]
    assert pooled[0]["confidence"] == pytest.approx(sum(one["confidence"] for one in apart), abs=1e-4)


def test_every_write_is_seen_by_the_next_match(service):
    listed = Remote(service).create(TEXTS[:200])
    assert listed.match(["Norvale Ltd"], min_confidence=0.5) == [[]]
    listed.write([{"id": "n", "text": "Norvale Limited"}])
    assert ids(listed.match(["Norvale Ltd"])[0]) == ["n"]
    listed.write([{"id": "n", "text": "Sony STR-DE197"}, {"id": TEXTS[0], "text": "Norvale Ltd."}])
    assert [ids(found) for found in listed.match(["Norvale Ltd", "STRDE197"])] == [[TEXTS[0]], ["n"]]
    listed.delete("n", TEXTS[1])
    assert not {"n", TEXTS[1]} & {one["id"] for found in listed.match(["STRDE197", TEXTS[1]], k=30) for one in found}
    service.client.delete(listed.path)
    assert listed.create().match(["chef"]) == [[]]


@pytest.mark.parametrize(("size", "added"), [(1, 3), (200, 10), (200, 11), (200, 40)])
def test_a_match_sees_however_many_items_were_added_since_the_last(service, size, added):
    listed, new = Remote(service).create(TEXTS[:size]), TEXTS[size : size + added]
    listed.match(["chef"])
    listed.write([{"text": text} for text in new])
    assert ids(best for (best,) in listed.match(new)) == new


def test_the_best_group_does_not_depend_on_k(service):
    labels = [("software engineer", "a"), ("software engineer", "b"), ("software engineers", "b")]
    items = [{"id": str(i), "text": text, "metadata": {"job": job}} for i, (text, job) in enumerate(labels)]
    listed = Remote(service).create(items)
    assert [listed.match(["software engineer"], k=k, group_by="job")[0][0]["id"] for k in (1, 2)] == ["1", "1"]


def test_copies_of_a_text_are_all_returned_and_hide_no_other(service):
    copies = [{"id": f"{i:03}", "text": "head chef"} for i in range(300)]
    listed = Remote(service).create([*copies, {"text": "head cook"}])
    for found in (listed.match(["head chef"], k=301)[0], listed.nearest("head chef", k=301)):
        assert ids(found) == [*ids(copies), "head cook"]
    assert ids(listed.match(["head chef"], exclude_self=True)[0]) == ["head cook"]
    assert ids(listed.match(["head chef"], k=3)[0]) == ids(listed.nearest("head chef", k=3)) == ["000", "001", "002"]


def test_a_collection_past_the_limit_is_refused(models):
    with running(model=models["new"], max_match_items=2) as server:
        listed = Remote(server).create(TEXTS[:3])
        reply = server.client.post("/match", json={"queries": ["chef"], "collection": listed.name})
        assert "PHRASEVEC_MAX_MATCH_ITEMS" in refusal(reply, 422)["message"]
