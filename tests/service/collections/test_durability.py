"""What is left after a crash, a full disk or a change of model."""

import resource
import sqlite3
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import httpx
import pytest

from service.collections.errors import StoreError
from service.collections.sqlite import FILE_NAME, Sqlite
from tests.lists import Remote, command, refusal, titles
from tests.servers import running

BATCH = titles(200)


def batch(number):
    return [{"id": f"{number} {text}", "text": text, "metadata": {"batch": number}} for text in BATCH]


def test_what_got_a_200_survives_a_kill_during_a_load(new_store, models):
    settings = new_store() | {"model": models["old"], "hnsw_min_items": 100_000}
    acknowledged, numbers, enough = [], count(), threading.Event()

    def load(jobs):
        with suppress(httpx.TransportError):
            for number in numbers:
                jobs.write(batch(number))
                acknowledged.append(number)
                if len(acknowledged) >= 6:
                    enough.set()

    with running(**settings) as server, ThreadPoolExecutor() as pool:
        jobs = Remote(server, "jobs").create()
        loads = [pool.submit(load, jobs) for _ in range(3)]
        enough.wait(60)
        server.process.kill()
        for one in loads:
            one.result()

    with running(**settings) as server:
        jobs = Remote(server, "jobs")
        stored = Counter(item["metadata"]["batch"] for item in jobs.items())
        assert len(acknowledged) >= 6
        assert set(acknowledged) <= stored.keys()
        assert set(stored.values()) == {len(BATCH)}
        assert jobs.describe()["count"] == stored.total()
        assert {found["metadata"]["batch"] for found in jobs.nearest(BATCH[0], k=100, min_score=1)} == stored.keys()


def test_another_model_composes_everything_again(new_store, models):
    settings = new_store()
    tokens = [
        {"text": "Dog", "pos": "NOUN", "head": 0, "relation": "root"},
        {"text": "house", "pos": "NOUN", "head": 1, "relation": "compound"},
    ]
    with running(model=models["new"], **settings) as server:
        Remote(server, "parsed").create([{"text": "kennel", "tokens": tokens}])
        before = Remote(server, "jobs").create(titles(50)).check_scores("head chef")
    with running(model=models["old"], **settings) as server:
        assert Remote(server, "jobs").check_scores("head chef") != pytest.approx(before, abs=1e-3)
        assert Remote(server, "parsed").nearest({"tokens": tokens})[0]["score"] == pytest.approx(1, abs=1e-5)
        Remote(server, "jobs").delete(*titles(50)[:10])
        Remote(server, "pinned").create(titles(50), composer="extra")
    with running(model=models["new"], **settings) as server:
        assert len(Remote(server, "jobs").check_scores("head chef")) == 40
        assert Remote(server, "pinned").describe()["composer"] == "main"
        assert Remote(server, "pinned").check_scores("head chef") == pytest.approx(before, abs=1e-5)
        assert "this model has no extra" in server.log.read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_loses_nothing_and_needs_no_restart(models):
    with running(model=models["old"]) as server:
        jobs = Remote(server).create(batch(0))
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (2**20, resource.RLIM_INFINITY))
        replies = [server.client.post(f"{jobs.path}/items", json={"items": batch(number)}) for number in range(1, 6)]
        assert "disk is full" in refusal(replies[-1], 507)["message"]
        stored = 1 + sum(reply.status_code == 200 for reply in replies)
        assert len(jobs.check_scores("head chef")) == len(jobs.items()) == stored * len(BATCH)

        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        assert jobs.write(batch(5)) == {"created": len(BATCH), "replaced": 0}
        assert len(jobs.check_scores("head chef")) == (stored + 1) * len(BATCH)


def test_a_folder_in_use_is_refused_with_the_remedy(tmp_path, models):
    with closing(Sqlite(tmp_path, owner=True)):
        second = command("serve", data_dir=tmp_path, model=models["new"], port=0)
    assert second.returncode == 1
    (line,) = second.stderr.splitlines()
    assert "in use" in line
    assert "--data-dir" in line


def test_a_folder_that_cannot_be_used_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as newer:
        newer.execute("PRAGMA user_version = 2")
    with pytest.raises(StoreError, match=r"schema version 2.*upgrade phrasevec"):
        Sqlite(tmp_path, owner=True)

    (tmp_path / FILE_NAME).write_text("my notes " * 100)
    with pytest.raises(StoreError, match="not a database"):
        Sqlite(tmp_path, owner=True)
    with pytest.raises(StoreError, match=r"cannot write to the data folder.*--data-dir"):
        Sqlite(tmp_path / FILE_NAME, owner=True)
    assert (tmp_path / FILE_NAME).read_text() == "my notes " * 100


def test_every_commit_is_synced(tmp_path):
    """A kill cannot show this: the system's cache outlives the process."""
    with closing(Sqlite(tmp_path, owner=True)) as database, database.writing() as session:
        assert session.run("PRAGMA synchronous") == [(2,)]
        assert session.run("PRAGMA fullfsync") == [(1,)]
