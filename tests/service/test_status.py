import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.service.phrase_requests import COMPOSERS


def samples(server):
    reply = server.client.get("/metrics")
    assert reply.headers["content-type"].startswith("text/plain")
    return [sample for family in text_string_to_metric_families(reply.text) for sample in family.samples]


def total(found, name, **labels):
    return sum(sample.value for sample in found if sample.name == name and labels.items() <= sample.labels.items())


@pytest.mark.parametrize("route", ["/health", "/ready"])
def test_the_probes_answer(server, route):
    reply = server.client.get(route)
    assert (reply.status_code, reply.json()) == (200, {"status": "ok"})
    assert server.client.head(route).status_code == 200


def test_info_describes_the_model(server, embedder):
    info = server.client.get("/info").json()
    assert (info["name"], info["fingerprint"]) == (embedder.description.name, embedder.fingerprint)
    assert (info["dim"], set(info["composers"])) == (embedder.dim, set(COMPOSERS))
    assert info["default_composer"] in COMPOSERS
    assert {"NOUN", "VERB", "ADJ"} <= set(info["tags"])
    assert {"amod", "compound", "dobj"} <= set(info["relations"])


def test_info_lists_the_promised_limits(server):
    promised = {
        "max_phrase_tokens": 256,
        "max_phrase_characters": 4096,
        "max_phrases": 2048,
        "max_candidates": 10_000,
        "max_request_tokens": 131_072,
        "max_request_characters": 1_000_000,
        "max_body_bytes": 8 * 2**20,
        "max_k": 1000,
        "max_neighbors": 100_000,
        "max_comparisons": 250_000_000,
        "max_reply_bytes": 32 * 2**20,
        "max_bytes_in_flight": 128 * 2**20,
        "body_seconds": 30,
    }
    limits = server.client.get("/info").json()["limits"]
    assert {name: limits[name] for name in promised} == promised


def test_metrics_count_requests_and_words(server):
    before = samples(server)
    server.post("/compose", phrases=["red zxqvw house"])
    server.client.post("/compose", json={"phrases": [""]})
    after = samples(server)

    def rise(name, **labels):
        return total(after, name, **labels) - total(before, name, **labels)

    assert [rise("phrasevec_requests_total", route="/compose", status=status) for status in ("200", "422")] == [1, 1]
    assert (rise("phrasevec_words_total"), rise("phrasevec_unknown_words_total")) == (3, 1)


def test_no_label_holds_a_users_text_or_a_raw_path(server):
    server.post("/compose", phrases=["private words"])
    server.client.post("/compose", json={"phrases": ["dog"], "composer": "private"})
    for path in ("/private", "/collections/private", "/static/private", "/health?private=1"):
        server.client.get(path)
    assert "private" not in server.client.get("/metrics").text


@pytest.mark.parametrize("route", ["/compose", "/similarity", "/nearest"])
def test_the_openapi_example_works_and_the_reply_is_as_described(server, route):
    document = server.client.get("/openapi.json").json()

    def schema(message):
        return document["components"]["schemas"][
            message["content"]["application/json"]["schema"]["$ref"].split("/")[-1]
        ]

    operation = document["paths"][route]["post"]
    example, *_ = schema(operation["requestBody"])["examples"]
    described = schema(operation["responses"]["200"])
    assert set(described["required"]) <= set(server.post(route, **example)) <= set(described["properties"])
    assert "error" in schema(operation["responses"]["4XX"])["properties"]
