import hashlib
import json
import shutil
import socket
import subprocess
from urllib.parse import urlsplit

import numpy as np
import pytest

from phrasevec.embedder import Embedder
from phrasevec.errors import ModelError
from phrasevec.model.folder import read_model, write_model
from phrasevec.model.rules import LATEST_RULES
from tests.servers import PHRASEVEC, environment, running
from tests.service.phrase_requests import error_of, parse, vectors


@pytest.fixture
def folder(tiny_model, tmp_path):
    return shutil.copytree(tiny_model, tmp_path / "model")


def edit_manifest(folder, **fields):
    path = folder / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def truncate(path):
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])


def flip_last_bit(path):
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (shutil.rmtree, "manifest.json is missing"),
        (lambda folder: truncate(folder / "words.npy"), "words.npy is truncated"),
        (lambda folder: edit_manifest(folder, format=99, files="laid out anew"), "upgrade phrasevec"),
    ],
    ids=["missing", "truncated", "newer"],
)
def test_a_bad_model_stops_start_up_with_one_line(folder, tmp_path, damage, cause):
    damage(folder)
    env = environment(model=folder, port=0, data_dir=tmp_path / "data")
    finished = subprocess.run([*PHRASEVEC, "serve"], env=env, capture_output=True, text=True, timeout=120)
    (line,) = (finished.stdout + finished.stderr).splitlines()
    assert finished.returncode == 1
    assert line.startswith("error: ")
    assert str(folder) in line
    assert cause in line


@pytest.mark.parametrize(
    ("damage", "cause"), [(lambda path: path.unlink(), "missing"), (truncate, "truncated"), (flip_last_bit, "checksum")]
)
def test_damage_to_any_file_is_found_and_named(folder, damage, cause):
    for name in json.loads((folder / "manifest.json").read_text())["files"]:
        path = folder / name
        whole = path.read_bytes()
        damage(path)
        with pytest.raises(ModelError, match=f"{name} .*{cause}"):
            Embedder.load(folder)
        path.write_bytes(whole)


@pytest.mark.parametrize(
    "content", ["", '{"format": 1', "[]", "null", '{"format": "1"}', '{"format": 1, "tokeniser": 1}']
)
def test_a_broken_manifest_is_named(folder, content):
    (folder / "manifest.json").write_text(content)
    with pytest.raises(ModelError, match=r"manifest\.json is truncated or is not a phrasevec manifest"):
        Embedder.load(folder)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"tokeniser": 99}, "newer than this phrasevec"),
        ({"rules": {"typos": 99}}, "newer than this phrasevec .typos 99"),
        ({"rules": {"stemming": 1}}, "newer than this phrasevec .stemming 1"),
        ({"default_composer": "bert"}, "default_composer must be one of"),
        ({"files": {}}, "does not list"),
    ],
)
def test_a_manifest_that_cannot_be_served_says_why(folder, fields, cause):
    edit_manifest(folder, **fields)
    with pytest.raises(ModelError, match=cause):
        Embedder.load(folder)


def test_a_pickled_array_is_not_loaded(folder):
    path, files = folder / "lemmas.npy", json.loads((folder / "manifest.json").read_text())["files"]
    np.save(path, np.load(path).astype(object), allow_pickle=True)
    checksum = {"size": path.stat().st_size, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}
    edit_manifest(folder, files=files | {path.name: checksum})
    with pytest.raises(ModelError, match=r"lemmas\.npy"):
        Embedder.load(folder)


def test_the_fingerprint_follows_the_contents_and_not_the_place(tiny_model, tmp_path):
    model = read_model(tiny_model)
    write_model(model, tmp_path)
    assert read_model(tmp_path).fingerprint == model.fingerprint
    model.vocabulary.rows.scales[0] *= 2
    write_model(model, tmp_path)
    assert read_model(tmp_path).fingerprint != model.fingerprint


def test_the_fingerprint_covers_the_version_of_each_rule(folder):
    model = read_model(folder)
    assert json.loads((folder / "manifest.json").read_text())["rules"] == LATEST_RULES
    edit_manifest(folder, rules=LATEST_RULES | {"typos": 0})
    assert read_model(folder).fingerprint != model.fingerprint


@pytest.fixture(scope="module")
def own_server(tiny_model, tmp_path_factory):
    """A built model, marked as of a language that the tokeniser cannot split, under limits of its own."""
    folder = shutil.copytree(tiny_model, tmp_path_factory.mktemp("unsplit") / "model")
    edit_manifest(folder, splits_text=False)
    with running("--model", folder, max_phrases=3, max_comparisons=10, body_seconds=0.3) as started:
        yield started


def test_a_built_model_is_served(own_server, tiny_model):
    served = vectors(own_server, [parse("wild", "dog")], normalize=False)
    assert np.allclose(served, Embedder.load(tiny_model).embed(["wild dog"]), atol=1e-5)


def test_a_model_of_an_unsplit_language_asks_for_tokens(own_server):
    error = error_of(own_server.client.post("/compose", json={"phrases": [parse("東京"), "東京大学"]}), 422)
    assert error["param"] == "phrases[1]"
    assert 'send {"tokens"' in error["message"]


def test_limits_are_settings(own_server):
    dogs = [parse("dog")] * 4
    assert own_server.client.get("/info").json()["limits"]["max_phrases"] == 3
    assert "limit is 3;" in error_of(own_server.client.post("/compose", json={"phrases": dogs}), 422)["message"]
    search = own_server.client.post("/nearest", json={"queries": dogs[:3], "candidates": dogs})
    assert "queries times items is 12, but the limit is 10;" in error_of(search, 422)["message"]


def test_a_body_that_does_not_arrive_in_time_is_a_408(own_server):
    address = urlsplit(own_server.url)
    head = "POST /compose HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 50\r\n\r\n{"
    with socket.create_connection((address.hostname, address.port), timeout=30) as connection:
        connection.sendall(head.encode())
        status, _, body = connection.makefile("rb").read().partition(b"\r\n\r\n")
    assert status.startswith(b"HTTP/1.1 408")
    assert json.loads(body)["error"]["code"] == "body_timeout"
