"""Creating, filling, listing and deleting collections, in both stores."""

import pytest

from tests.lists import Remote, ids, refusal, titles

AWKWARD = [
    "'; DROP TABLE phrasevec_items; --",
    "a\0b",
    "a\0c",
    "%s ? $1 {x}",
    "../..",
    '"],[',
    "東京 🙂",
    "A",
    "a",
    " a",
]


def test_a_collection_from_creation_to_deletion(service):
    client, jobs = service.client, Remote(service)
    first, second = client.put(jobs.path), client.put(jobs.path, json={})
    assert (first.status_code, second.status_code) == (201, 200)
    assert first.json() == second.json() == {"name": jobs.name, "count": 0, "composer": "main"}
    assert jobs.nearest("cook") == jobs.items() == []

    assert jobs.write(["head chef", {"id": "7", "text": "bus driver"}]) == {"created": 2, "replaced": 0}
    assert jobs.write([{"id": "7", "text": "train driver"}, "nurse"]) == {"created": 1, "replaced": 1}
    assert jobs.delete("nurse", "nurse", "never there") == 1
    assert {"name": jobs.name, "count": 2, "composer": "main"} in client.get("/collections").json()
    assert jobs.items() == [
        {"id": "head chef", "text": "head chef", "metadata": {}},
        {"id": "7", "text": "train driver", "metadata": {}},
    ]
    jobs.check_scores("railway worker")

    assert client.delete(jobs.path).status_code == 204
    assert jobs.create().nearest("cook") == jobs.items() == []


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/collections/absent", None),
        ("DELETE", "/collections/absent", None),
        ("GET", "/collections/absent/items", None),
        ("POST", "/collections/absent/items", {"items": [{"text": "cook"}]}),
        ("POST", "/collections/absent/items/delete", {"ids": ["cook"]}),
        ("POST", "/nearest", {"queries": ["cook"], "collection": "absent"}),
    ],
)
def test_a_missing_collection_is_a_404(service, method, path, body):
    assert "'absent'" in refusal(service.client.request(method, path, json=body), 404)["message"]


@pytest.mark.parametrize("name", ["-a", "a%20b", "a%00", "a%0A", "%C3%A9", "a" * 65])
def test_a_bad_name_is_refused(service, name):
    assert refusal(service.client.put(f"/collections/{name}"), 422)["param"] == "name"
    reply = service.client.post(f"/collections/{name}/items", json={"items": [{"text": "cook"}]})
    assert refusal(reply, 422)["param"] == "name"


def test_collections_share_neither_names_nor_ids(service):
    lower = Remote(service, "same.name").create([{"id": "1", "text": "cook"}])
    upper = Remote(service, "Same.name").create([{"id": "1", "text": "pilot"}])
    assert upper.delete("1") == 1
    assert [item["text"] for item in lower.items()] == ["cook"]


def test_a_wrong_method_names_all_the_right_ones(service):
    reply = service.client.patch("/collections/any")
    assert refusal(reply, 405)["message"].endswith(reply.headers["allow"])
    assert reply.headers["allow"] == "DELETE, GET, HEAD, PUT"


def test_a_collection_keeps_its_composer(service):
    jobs = Remote(service).create(titles(5), composer="extra")
    assert service.client.put(jobs.path).json()["composer"] == "extra"
    assert service.post("/nearest", collection=jobs.name, queries=["head chef"])["composer"] == "extra"
    jobs.check_scores("head chef")
    for method, path, body in [
        ("PUT", jobs.path, {}),
        ("POST", f"{jobs.path}/items", {"items": [{"text": "cook"}]}),
        ("POST", "/nearest", {"queries": ["cook"], "collection": jobs.name}),
    ]:
        refusal(service.client.request(method, path, json=body | {"composer": "main"}), 409)
    refusal(service.client.put("/collections/never", json={"composer": "absent"}), 422)


@pytest.mark.parametrize(
    ("bad", "param"),
    [
        ({"text": "cook"}, "items[1].id"),
        ({"text": "pilot", "id": "cook"}, "items[1].id"),
        ({"text": "pilot", "id": 7}, "items[1].id"),
        ({"text": "pilot", "id": ""}, "items[1].id"),
        ({"text": " \u200b"}, "items[1]"),
        ({"text": "a " * 257}, "items[1]"),
        ({"text": "pilot", "colour": "red"}, "items[1]"),
        ({"text": "pilot", "tokens": []}, "items[1]"),
        ({"text": "", "tokens": [{"text": "pilot"}]}, "items[1].text"),
        ({"text": "a" * 4097, "tokens": [{"text": "pilot"}]}, "items[1].text"),
        ({"text": "pilot", "tokens": [{"text": "pilot", "head": 1, "relation": "root"}]}, "items[1]"),
        *(
            ({"text": "pilot", "metadata": metadata}, "items[1].metadata")
            for metadata in [
                {"a": {"b": 1}},
                {"a": [1]},
                {"a": None},
                {"a": 2**64 + 1},
                {"a": -(2**63) - 1},
                {"a": "é" * 2048},
                dict.fromkeys(map(str, range(33)), 1),
                ["a"],
            ]
        ),
    ],
)
def test_one_bad_item_stores_none(service, bad, param):
    jobs = Remote(service).create()
    reply = service.client.post(f"{jobs.path}/items", json={"items": [{"text": "cook"}, bad]})
    assert refusal(reply, 422)["param"] == param
    assert jobs.items() == []
    service.client.delete(jobs.path)


def test_ids_texts_and_metadata_stay_data(service):
    items = [{"id": odd, "text": f"cook {odd}", "metadata": {odd: odd, "": 0}} for odd in AWKWARD]
    numbers = {"low": -(2**63), "high": 2**63 - 1, "vast": 1e300, "whole": 2.0, "tenth": 0.1, "yes": True}
    items.append({"id": "".join(map(chr, range(0x4E00, 0x5E00))), "text": "cook", "metadata": numbers})
    jobs = Remote(service).create(items)
    assert repr(jobs.items(limit=3)) == repr(items)
    for odd in AWKWARD:
        assert ids(jobs.nearest("cook", filter={odd: odd}, group_by=odd)) == [odd]
    assert jobs.delete(*ids(items)) == len(items)


def test_tokens_are_composed_in_place_of_the_text(service):
    tokens = [
        {"text": "Dog", "pos": "NOUN", "head": 0, "relation": "root"},
        {"text": "house", "pos": "NOUN", "head": 1, "relation": "no such"},
    ]
    jobs = Remote(service).create()
    assert "'no such'" in jobs.write([{"text": "kennel", "tokens": tokens}])["warnings"][0]
    assert jobs.items() == [{"id": "kennel", "text": "kennel", "metadata": {}, "tokens": tokens}]
    assert jobs.nearest({"tokens": tokens})[0]["score"] == pytest.approx(1, abs=1e-5)
    assert jobs.nearest("kennel")[0]["score"] < 0.99


def test_paging_meets_each_item_once_while_items_are_rewritten(service):
    texts = titles(20)
    jobs = Remote(service).create(texts)
    seen, params = [], {"limit": 5}
    for _ in range(4):
        page = service.client.get(f"{jobs.path}/items", params=params).json()
        seen += ids(page["items"])
        jobs.write([item | {"metadata": {"seen": True}} for item in page["items"]])
        jobs.delete(seen[-1])
        params["cursor"] = page["next_cursor"]
    assert (seen, params["cursor"]) == (texts, None)


@pytest.mark.parametrize("params", [{"limit": 0}, {"limit": 1001}, {"cursor": "x"}, {"cursor": "9" * 12}])
def test_a_bad_page_is_refused(service, params):
    assert refusal(service.client.get("/collections/any/items", params=params), 422)["param"] in params
