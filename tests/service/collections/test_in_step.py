"""Getting by id, deleting by filter, and the warning about a key that no item has, in both stores."""

from urllib.parse import quote

import pytest

from tests.lists import Remote, ids, refusal, titles
from tests.servers import running

JOBS = [
    {"id": "1", "text": "head chef", "metadata": {"field": "food", "level": 3}},
    {"id": "2", "text": "waiter", "metadata": {"field": "food", "level": 1}},
    {"id": "3", "text": "programmer", "metadata": {"field": "IT", "level": "1"}},
    {"id": "4", "text": "poet", "metadata": {}},
]
ODD_IDS = [
    *("a/b", "a//b", "/", "a/", "a", "a\n", "\0", "a%2Fb", "a?b#c", "a+b c"),
    *(".", "..", "../..", "delete", "get", "東京 🙂", "🙂" * 4096),
]


def get(jobs, item_id):
    # A client would resolve a bare "..".
    return jobs.server.client.get(f"{jobs.path}/items/{quote(item_id, safe='').replace('.', '%2E')}")


def delete(jobs, **body):
    return jobs.server.client.post(f"{jobs.path}/items/delete", json=body)


def warnings(jobs, route, **options):
    return jobs.server.post(route, collection=jobs.name, queries=["cook", "nurse"], **options)["warnings"]


@pytest.fixture
def jobs(service):
    created = Remote(service).create(JOBS)
    yield created
    service.client.delete(created.path)


def test_an_id_may_hold_any_character(service, jobs):
    items = [{"id": odd, "text": f"cook {i}", "metadata": {"i": i}} for i, odd in enumerate(ODD_IDS)]
    jobs.write(items)
    assert [get(jobs, odd).json() for odd in ODD_IDS] == items
    assert service.client.get(f"{jobs.path}/items/a/b").json() == items[0]
    assert service.post(f"{jobs.path}/items/get", ids=[*ODD_IDS[::-1], "absent", "a"]) == {"items": items[::-1]}


def test_getting_follows_every_change_to_its_own_collection(service, jobs):
    other = Remote(service).create([{"id": "9", "text": "pilot"}])
    jobs.write([{"id": "1", "text": "cook"}])
    jobs.delete("2")
    assert get(jobs, "1").json() == {"id": "1", "text": "cook", "metadata": {}}
    assert [refusal(get(jobs, gone), 404)["code"] for gone in ("2", "9", "")] == ["item_not_found"] * 3
    service.client.delete(other.path)
    assert refusal(get(other, "9"), 404)["code"] == "collection_not_found"


@pytest.mark.parametrize("asked", [[], [1], ["a"] * 10_001])
def test_a_bad_list_of_ids_is_refused(service, jobs, asked):
    assert refusal(service.client.post(f"{jobs.path}/items/get", json={"ids": asked}), 422)["param"].startswith("ids")


@pytest.mark.parametrize(
    ("conditions", "left"),
    [
        ({"field": "food"}, ["3", "4"]),
        ({"level": 1}, ["1", "3", "4"]),
        ({"field": ["food", "IT"], "level": [3, "1"]}, ["2", "4"]),
        ({"field": "law"}, ["1", "2", "3", "4"]),
        ({"field": []}, ["1", "2", "3", "4"]),
    ],
)
def test_a_filter_deletes_what_it_would_find(service, jobs, conditions, left):
    other, found = Remote(service).create(JOBS), jobs.nearest("cook", filter=conditions)
    assert delete(jobs, filter=conditions).json() == {"deleted": len(found)}
    assert ids(jobs.items()) == sorted(jobs.check_scores("cook")) == sorted(ids(jobs.match(["cook"], k=9)[0])) == left
    assert other.items() == JOBS
    service.client.delete(other.path)


def test_a_filter_deletes_more_than_a_request_could_name(new_store, models):
    settings, texts = new_store() | {"model": models["new"], "max_candidates": 500}, titles(1500)
    with running(**settings) as server:
        jobs = Remote(server).create()
        for start in range(0, len(texts), 500):
            jobs.write([{"text": texts[i], "metadata": {"old": i % 3 > 0}} for i in range(start, start + 500)])
        assert delete(jobs, filter={"old": True}).json() == {"deleted": 1000}
    with running(**settings) as server:
        assert sorted(Remote(server, jobs.name).check_scores("cook")) == sorted(texts[::3])


@pytest.mark.parametrize(
    ("body", "param"),
    [
        ({}, "ids"),
        ({"filter": None}, "ids"),
        ({"filter": {}}, "filter"),
        ({"ids": ["1"], "filter": {"field": "IT"}}, "filter"),
        ({"ids": [], "filter": {"field": "IT"}}, "ids"),
        ({"filter": {"field": {"$ne": "IT"}}}, "filter"),
    ],
)
def test_an_unclear_deletion_deletes_nothing(jobs, body, param):
    assert refusal(delete(jobs, **body), 422)["param"] == param
    assert jobs.items() == JOBS


def test_deleting_by_a_key_that_no_item_has_warns(jobs):
    reply = delete(jobs, filter={"field": "food", "Level": 1}).json()
    (warning,) = reply["warnings"]
    assert warning.startswith("filter: no item has the metadata key 'Level'")
    assert (reply["deleted"], jobs.items()) == (0, JOBS)


@pytest.mark.parametrize("route", ["/nearest", "/match"])
def test_only_a_key_that_no_item_has_gets_a_warning(jobs, route):
    in_filter, in_group_by = warnings(jobs, route, filter={"field": "IT", "feild": "IT"}, group_by="Level")
    assert in_filter.startswith("filter: no item has the metadata key 'feild'")
    assert in_group_by.startswith("group_by: no item has the metadata key 'Level'")
    assert warnings(jobs, route, filter={"field": "law", "level": []}, group_by="level") == []


@pytest.mark.parametrize("route", ["/nearest", "/match"])
def test_the_warning_follows_every_change(service, jobs, route):
    def warns():
        return bool(warnings(jobs, route, group_by="city"))

    assert warns()
    jobs.write(["pilot"])
    assert warns()
    jobs.write([{"id": id_, "text": "cook", "metadata": {"city": "Rome"}} for id_ in "ab"])
    assert not warns()
    jobs.delete("a")
    assert not warns()
    jobs.write([{"id": "b", "text": "cook"}])
    assert warns()
    jobs.write([{"id": "1", "text": "cook", "metadata": {"city": "Oslo"}}])
    assert not warns()
    service.client.delete(jobs.path)
    jobs.create(JOBS)
    assert warns()
