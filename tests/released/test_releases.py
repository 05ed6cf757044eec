"""The two promises: programs written against a release keep working, and what it stored still opens.

Each folder here was written by the commit that it is named after, through `record.py`, and is never edited.
"""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from phrasevec.arrays import cosines
from tests.lists import Remote, ids, titles
from tests.programs import require
from tests.released.replaying import ask, assert_kept, golden_vectors, parsed_output, run_command
from tests.servers import eventually, running

ROOT = Path(__file__).parents[2]
RECORDINGS = sorted(Path(__file__).parent.glob("*/recording.json"))


@pytest.fixture(scope="module", params=RECORDINGS, ids=lambda path: path.parent.name)
def release(request):
    folder = request.param.parent
    return SimpleNamespace(folder=folder, model=folder / "model", **json.loads(request.param.read_text()))


@pytest.fixture(scope="module")
def released_model(release):
    with running(model=release.model) as started:
        yield started


def replay(server, exchanges):
    for exchange in exchanges:
        try:
            assert_kept(ask(server, *exchange["request"])["answer"], exchange["answer"])
        except (AssertionError, KeyError) as error:
            error.add_note(f"in the answer to {exchange['request']}")
            raise


def assert_same_vectors(server, phrases, path):
    found = golden_vectors(server, phrases)
    with np.load(path) as golden:
        assert found.keys() == golden.keys()
        for composer, now in found.items():
            then = golden[composer].astype(np.float32)
            lengths = np.linalg.norm([now, then], axis=2)
            cosines = (now * then).sum(axis=1) / lengths.prod(axis=0)
            assert [phrase for phrase, cosine in zip(phrases, cosines, strict=True) if cosine < 0.999] == [], composer
            np.testing.assert_allclose(*lengths, rtol=0.01)


def test_every_request_gets_its_recorded_answer(release, released_model):
    replay(released_model, release.writes + release.store_reads + release.requests)


def test_a_released_model_keeps_its_vectors(release, released_model):
    assert_same_vectors(released_model, release.phrases, release.folder / "vectors.npz")


def test_the_default_model_keeps_its_vectors_or_else_stays_near_them(release, server):
    """A new default model has a new fingerprint, and is rotated onto the old space."""
    if server.client.get("/info").json()["model"] == release.default_model:
        assert_same_vectors(server, release.phrases, release.folder / "default-vectors.npz")
    with np.load(release.folder / "default-lexicon.npz") as golden:
        results = server.post("/compose", phrases=golden["phrases"].tolist())["results"]
        now = np.array([result["vector"] for result in results], np.float32)
        assert cosines(now, golden["vectors"].astype(np.float32)).mean() >= 0.9


def test_every_command_writes_its_recorded_output(release, tmp_path):
    for name, text in release.files.items():
        (tmp_path / name).write_text(text, encoding="utf-8")
    for recorded in release.commands:
        found = run_command(recorded["arguments"], tmp_path, release.model)
        assert found["status"] == recorded["status"], recorded["arguments"]
        assert_kept(parsed_output(found["output"]), parsed_output(recorded["output"]), str(recorded["arguments"]))


@pytest.fixture(params=["embedded", "postgres"])
def released_store(request, release, tmp_path):
    if request.param == "embedded":
        return {"data_dir": shutil.copytree(release.folder / "store", tmp_path / "store")}
    url = request.getfixturevalue("postgres").new_database()
    restore = [require("psql"), "--quiet", "--set=ON_ERROR_STOP=1", "--file", release.folder / "postgres.sql", url]
    subprocess.run(restore, check=True, capture_output=True)
    return {"database_url": url}


def test_a_released_store_opens_whole_and_takes_writes(release, released_store):
    with running(model=release.model, **released_store) as server:
        replay(server, release.store_reads)
        things = Remote(server, "things")
        written = things.write([{"id": "007", "text": "sweet cake"}, {"id": "new", "text": "fast train"}])
        assert (written["created"], written["replaced"]) == (1, 1)
        assert [ids(found) for found in things.search(["sweet cake", "fast train"], k=1)] == [["007"], ["new"]]
        assert [ids(found) for found in things.match(["sweet cakes", "fast trian"])] == [["007"], ["new"]]
        Remote(server).create(["slow ship"]).check_scores("ship")


@pytest.fixture
def released_program(release, tmp_path):
    """The release's own service, from the repository's history."""
    archive = subprocess.run(["git", "archive", release.folder.name, ":!models"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this checkout lacks the release's commit")
    subprocess.run(["tar", "-x", "-C", tmp_path], input=archive.stdout, check=True)
    return ["env", f"PYTHONPATH={tmp_path}", sys.executable, "-P", "-m", "service"]


def test_a_released_replica_and_a_new_one_share_a_database(release, released_program, postgres):
    url, texts = postgres.new_database(), titles(400)
    settings = {"model": release.model, "database_url": url, "hnsw_min_items": 20}
    with running(program=released_program, **settings) as old:
        through_old = Remote(old).create(texts[:200])
        released_indexes = postgres.graphs(url)
        assert released_indexes
        with running(**settings) as new:
            through_new = Remote(new, through_old.name)
            eventually(lambda: (now := postgres.graphs(url)) and now.isdisjoint(released_indexes))
            through_old.write(texts[200:300])
            through_new.write(texts[300:])
            assert (through_old.delete(texts[0], texts[300]), through_new.delete(texts[1], texts[200])) == (2, 2)
            assert len(through_old.check_scores("red ship")) == len(through_new.check_scores("red ship")) == 396
            assert old.client.delete(through_old.path).status_code == 204
            Remote(new).create(["red ship"])
            eventually(lambda: not postgres.graphs(url))
