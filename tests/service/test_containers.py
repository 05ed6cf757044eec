"""The commands as a container runs them: as process 1, or as a user with no home."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from tests.programs import isolated
from tests.servers import PHRASEVEC, SMALL_MODEL, environment, eventually, running


@pytest.fixture
def homeless(monkeypatch):
    for name in ("HOME", "XDG_DATA_HOME"):
        monkeypatch.delenv(name, raising=False)
    return isolated("--map-user=54321", "--map-group=54321")


@pytest.mark.parametrize(
    "command",
    [[*PHRASEVEC, "similarity", "red", "blue", "--model", SMALL_MODEL], [sys.executable, "-m", "training", "--help"]],
    ids=["similarity", "training"],
)
def test_a_command_that_needs_no_home_runs_without_one(homeless, command):
    finished = subprocess.run([*homeless, *command], env=environment(), capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr


def test_the_shared_store_needs_no_home(homeless, postgres):
    url = postgres.new_database()
    with running("--database-url", url, program=[*homeless, *PHRASEVEC], model=SMALL_MODEL) as server:
        assert server.client.put("/collections/jobs").status_code == 201


@pytest.mark.parametrize("arguments", [["serve"], ["serve", "--data-dir", "~/data"], ["copy", "~/data", "backup"]])
def test_a_path_under_a_missing_home_is_one_line(homeless, arguments):
    env = environment(model=SMALL_MODEL, port=0)
    finished = subprocess.run([*homeless, *PHRASEVEC, *arguments], env=env, capture_output=True, text=True, timeout=60)
    (line,) = finished.stderr.splitlines()
    assert "no home folder" in line


def test_process_1_obeys_sigterm_during_start_up(tmp_path):
    os.mkfifo(tmp_path / "manifest.json")  # reading it never ends
    command = [*isolated("--map-root-user", "--pid", "--kill-child"), *PHRASEVEC, "serve", "--model", tmp_path]
    process = subprocess.Popen(command, env=environment())
    try:
        children = Path(f"/proc/{process.pid}/task/{process.pid}/children")
        eventually(children.read_text)
        first = int(children.read_text())
        eventually(lambda: "onnxruntime" in Path(f"/proc/{first}/maps").read_text())
        os.kill(first, signal.SIGTERM)
        assert process.wait(30) == 128 + signal.SIGTERM
    finally:
        process.kill()
        process.wait()
