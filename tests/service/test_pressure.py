import asyncio
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection

import numpy as np
import orjson
import pytest

from phrasevec.cores import usable_cores
from phrasevec.text.phrase import Arcs, Phrase
from service.api.metrics import Metrics
from service.api.scheduling.batcher import Batcher
from tests.lists import Remote, refusal, titles
from tests.servers import SMALL_MODEL, eventually, running

LARGE = {"phrases": [f"large request marked {i} from many" for i in range(2048)], "encoding": "base64"}


@pytest.fixture(scope="module")
def small_server():
    with running(max_queued_tokens=1000, max_bytes_in_flight=4_000_000, threads=2) as started:
        yield started


def announce(server, length):
    """A request of which only the head has been sent."""
    connection = HTTPConnection(server.url.removeprefix("http://"))
    connection.request("POST", "/compose", headers={"Content-Type": "application/json", "Content-Length": length})
    return closing(connection)


def test_an_idle_service_admits_more_than_its_queue_holds(small_server):
    assert len(small_server.post("/compose", **LARGE)["results"]) == 2048


def test_the_excess_gets_429_and_the_queue_empties(small_server):
    words = small_server.metric("words_total")
    with ThreadPoolExecutor(12) as pool:
        statuses = list(pool.map(lambda _: small_server.client.post("/compose", json=LARGE).status_code, range(12)))
    assert set(statuses) == {200, 429}
    eventually(lambda: small_server.metric("queued_tokens") == small_server.metric("bytes_in_flight") == 0)
    assert small_server.metric("rejections_total") == statuses.count(429)
    assert small_server.metric("words_total") - words == statuses.count(200) * 2048 * 6


@pytest.mark.parametrize("encoding", ["base64", "float"], ids=["the queue is full", "memory is full"])
def test_a_burst_waits_its_turn_within_the_memory_limit(encoding):
    body, limit = {"input": titles(2048), "encoding_format": encoding}, 1_500_000
    with running(model=SMALL_MODEL, max_queued_tokens=12_000, max_bytes_in_flight=limit) as server:
        with ThreadPoolExecutor(16) as pool:
            replies = [pool.submit(server.client.post, "/v1/embeddings", json=body) for _ in range(16)]
            waiting, held = [], []
            while not all(reply.done() for reply in replies):
                waiting.append(server.metric("waiting_requests"))
                held.append(server.metric("bytes_in_flight"))
        assert [reply.result().status_code for reply in replies] == [200] * 16
        assert max(waiting) > 0
        assert max(held) <= limit


@pytest.mark.parametrize("is_chunked", [False, True])
def test_a_burst_of_long_bodies_waits_its_turn(is_chunked):
    body = orjson.dumps({"items": [{"text": text, "metadata": {"note": "n" * 4000}} for text in titles(250)]})

    def write(_):
        content = iter([body[:50_000], body[50_000:]]) if is_chunked else body
        return server.client.post(f"{jobs.path}/items", content=content, headers={"Content-Type": "application/json"})

    with running(model=SMALL_MODEL, max_body_bytes=2**21, max_bytes_in_flight=2**23) as server:
        jobs = Remote(server).create()
        with ThreadPoolExecutor(16) as pool:
            assert [reply.status_code for reply in pool.map(write, range(16))] == [200] * 16
        eventually(lambda: server.metric("bytes_in_flight") == 0)


def test_a_turn_that_does_not_come_is_a_429():
    with running(model=SMALL_MODEL, max_bytes_in_flight=100_000, wait_seconds=0.2) as server, announce(server, 99_000):
        eventually(lambda: server.metric("bytes_in_flight"))
        assert refusal(server.client.post("/compose", json=LARGE), 429)["code"] == "overloaded"
        assert server.metric("waiting_requests") == 0


def test_a_refusal_comes_before_the_body_is_sent(small_server):
    with announce(small_server, 3_000_000):
        eventually(lambda: small_server.metric("bytes_in_flight") == 3_000_000)
        with announce(small_server, 3_000_000) as refused:
            reply = refused.getresponse()
            assert (reply.status, reply.headers["Retry-After"]) == (429, "1")
            assert orjson.loads(reply.read())["error"]["code"] == "overloaded"
        assert small_server.post("/compose", phrases=["small requests still pass"])["results"]
    eventually(lambda: small_server.metric("bytes_in_flight") == 0)


def test_work_for_a_client_that_has_gone_is_dropped(small_server):
    body = orjson.dumps({"phrases": ["deep " * 256] * 512, "composer": "dependency"})
    words, gone = small_server.metric("words_total"), small_server.metric("requests_total", status="499")
    with announce(small_server, len(body)) as connection:
        connection.send(body)
        eventually(lambda: small_server.metric("words_total") > words)
    eventually(lambda: small_server.metric("requests_total", status="499") > gone)
    assert small_server.metric("words_total") - words < 256 * 512


def test_sigterm_fails_ready_and_finishes_what_was_accepted():
    body = orjson.dumps(LARGE)
    with running(drain_seconds=2, model=SMALL_MODEL) as server, announce(server, len(body)) as accepted:
        eventually(lambda: server.metric("bytes_in_flight") > 0)
        server.process.send_signal(signal.SIGTERM)
        eventually(lambda: server.client.get("/ready").status_code == 503)
        accepted.send(body)
        assert len(orjson.loads(accepted.getresponse().read())["results"]) == 2048
        assert server.process.wait(60) in (0, -signal.SIGTERM)


def test_a_failure_spares_its_batch_mates(embedder):
    sound, broken = Phrase(["tax", "credit"]), Phrase(["tax", "credit"], arcs=Arcs([1, 1, 1], ["compound"]))

    async def together():
        batcher = Batcher(embedder, Metrics(embedder), threads=1)
        jobs = [batcher.compose(embedder.batch([phrase]), "gated") for phrase in (sound, broken, sound)]
        try:
            return await asyncio.gather(*jobs, return_exceptions=True)
        finally:
            batcher.close()

    first, failure, last = asyncio.run(together())
    assert isinstance(failure, ValueError)
    np.testing.assert_allclose([first, last], [embedder.embed([sound], "gated")] * 2)


@pytest.mark.parametrize(
    "files",
    [
        {"cpu.max": "150000 100000\n"},
        {"cpu.max": "20000 100000\n"},
        {"cpu/cpu.cfs_quota_us": "100000\n", "cpu/cpu.cfs_period_us": "100000\n"},
    ],
)
def test_threads_follow_the_cpu_quota(tmp_path, files):
    (tmp_path / "cpu").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    assert usable_cores(tmp_path) == 1


def test_no_quota_leaves_every_core(tmp_path):
    (tmp_path / "cpu.max").write_text("max 100000\n")
    assert usable_cores(tmp_path) == usable_cores(tmp_path / "no cgroup")
