"""Several real services on one PostgreSQL database."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import pytest

from tests.lists import Remote, ids, refusal, titles
from tests.servers import eventually, running


@pytest.fixture(scope="module")
def url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def old(url, models):
    with running(database_url=url, model=models["old"], hnsw_min_items=40, store_seconds=4) as server:
        yield server


def test_a_killed_replica_loses_no_acknowledged_write(old, url, models, postgres):
    here, texts = Remote(old).create(), titles(4000)
    acknowledged, numbers, enough = [], count(), threading.Event()

    def load(there):
        with suppress(httpx.TransportError):
            for number in numbers:
                some = texts[20 * number : 20 * number + 20]
                there.write(some)
                acknowledged.extend(some)
                assert [found[0]["id"] for found in here.search(some, k=1)] == some
                if len(acknowledged) >= 500:
                    enough.set()

    with running(database_url=url, model=models["old"], hnsw_min_items=40) as doomed, ThreadPoolExecutor() as pool:
        loads = [pool.submit(load, Remote(doomed, here.name)) for _ in range(3)]
        enough.wait(60)
        doomed.process.kill()
        for one in loads:
            one.result()

    stored = ids(here.items())
    assert len(acknowledged) >= 500
    assert set(acknowledged) <= set(stored)
    assert len(stored) % 20 == 0
    assert here.write(["head chef"]) == {"created": 1, "replaced": 0}
    eventually(lambda: postgres.graphs(url))


def test_a_rolling_upgrade_never_mixes_models(old, url, models, postgres):
    texts = titles(200)
    through_old = Remote(old).create(texts[:50])
    with running(database_url=url, model=models["new"]) as new:
        through_new = Remote(new, through_old.name)
        through_new.write([*texts[50:100], {"id": texts[0], "text": "pastry cook"}])
        through_old.write([*texts[100:], {"id": texts[50], "text": "train guard"}])
        through_new.delete(texts[1], texts[100])
        through_old.delete(texts[2], texts[51])
        before, after = through_old.check_scores("head chef"), through_new.check_scores("head chef")
        assert len(before) == len(after) == 196
        assert before != pytest.approx(after, abs=1e-3)
        late = Remote(old).create(texts)
        assert len(Remote(new, late.name).check_scores("head chef")) == 200

    models_stored = "SELECT DISTINCT fingerprint FROM phrasevec_spaces"
    assert len(postgres.run(models_stored, url)) == 2
    with running(database_url=url, model=models["old"]):
        assert postgres.run(models_stored, url) == [(old.client.get("/info").json()["fingerprint"],)]


def check_outage(server, jobs):
    for reply in (
        server.client.get("/collections"),
        server.client.post(f"{jobs.path}/items", json={"items": [{"text": "pilot"}]}),
        server.client.post("/nearest", json={"queries": ["cook"], "collection": jobs.name}),
    ):
        assert "127.0.0.1" not in refusal(reply, 503)["message"]
        assert reply.headers["retry-after"]
    assert server.client.get("/ready").status_code == 200
    assert server.post("/nearest", queries=["cook"], candidates=["chef"])["results"]


def test_services_outlive_an_outage_and_can_start_during_one(old, url, models, postgres):
    jobs = Remote(old).create(["head chef"])
    postgres.stop()
    try:
        check_outage(old, jobs)
        with running(database_url=url, model=models["new"]) as newcomer:
            check_outage(newcomer, jobs)
            postgres.start()
            assert ids(jobs.nearest("cook")) == ids(Remote(newcomer, jobs.name).nearest("cook")) == ["head chef"]
    finally:
        if postgres.process.poll() is not None:
            postgres.start()


def test_a_restart_of_the_database_costs_no_request(old, postgres):
    jobs = Remote(old).create(["head chef"])
    postgres.stop()
    postgres.start()
    assert jobs.write(["pilot"]) == {"created": 1, "replaced": 0}


def test_a_database_that_hangs_gets_a_503(old, url, postgres):
    jobs = Remote(old).create(["head chef"])
    backends = postgres.run("SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'phrasevec%'")
    pids = [postgres.process.pid, *(pid for (pid,) in backends)]
    try:
        for pid in pids:
            os.kill(pid, signal.SIGSTOP)
        refusal(old.client.get(jobs.path), 503)
        assert old.post("/compose", phrases=["cook"])["results"]
    finally:
        for pid in pids:
            os.kill(pid, signal.SIGCONT)
    assert jobs.describe()["count"] == 1
