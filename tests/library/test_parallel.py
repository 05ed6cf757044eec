"""Long jobs use every core, with the output of one, and leave no process behind."""

import csv
import os
import signal
import subprocess
import termios
import threading
from contextlib import contextmanager, suppress

import numpy as np
import psutil
import pytest

import phrasevec
from tests.lists import command, people, titles
from tests.servers import PHRASEVEC, environment, eventually

TOO_LONG = "word " * 300


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, persons = tmp_path_factory.mktemp("parallel"), people(1500)
    queries = [f"{title[:-1]} {i % 7 or ''}" for i, title in enumerate(titles(4000) + titles(1500, seed=1))]
    queries[5000] = TOO_LONG
    (folder / "queries.txt").write_text("\n".join(queries))
    (folder / "titles.txt").write_text("\n".join(titles(500)))
    with (folder / "people.csv").open("w", newline="") as file:
        repeats = [person | {"phone": ""} for person in persons[::3]]
        csv.writer(file).writerows([persons[0].keys(), *(person.values() for person in persons + repeats)])
    return folder


@contextmanager
def working(*arguments, **options):
    """Start a command with two workers, and wait until it has them."""
    options = {"stderr": subprocess.PIPE} | options
    with subprocess.Popen([*PHRASEVEC, *arguments], env=environment(workers=2), text=True, **options) as process:
        workers = []

        def has_workers():
            workers[:] = psutil.Process(process.pid).children()
            return len(workers) == 2

        try:
            eventually(has_workers)
            yield process, workers
        finally:
            process.kill()


@contextmanager
def endless_match(files, out, **options):
    with subprocess.Popen(["yes", "\n".join(titles(1024))], stdout=subprocess.PIPE) as source:
        try:
            arguments = "match", "-", "--against", files / "titles.txt", "--out", out
            with working(*arguments, stdin=source.stdout, **options) as running:
                yield running
        finally:
            source.kill()


def has_ended(worker):
    with suppress(psutil.NoSuchProcess):
        return worker.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize(
    ("arguments", "note"),
    [
        (["match", "queries.txt", "--against", "titles.txt", "-k", "2"], "line 5001: 300 tokens"),
        (["dedupe", "people.csv", "--keep", "all"], "Found 500 groups"),
    ],
    ids=["match", "dedupe"],
)
def test_two_workers_write_what_one_process_does(files, tmp_path, arguments, note):
    arguments = [files / word if "." in word else word for word in arguments]
    alone = command(*arguments, "--out", tmp_path / "alone.csv", workers=1)
    with working(*arguments, "--out", tmp_path / "shared.csv") as (process, _):
        assert process.communicate()[1] == alone.stderr
    assert note in alone.stderr
    assert (tmp_path / "shared.csv").read_bytes() == (tmp_path / "alone.csv").read_bytes()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda ending: ending.name)
def test_no_worker_outlives_its_command(files, tmp_path, ending):
    with endless_match(files, tmp_path / "out.csv") as (process, workers):
        process.send_signal(ending)
        assert "Traceback" not in process.communicate()[1]
        eventually(lambda: all(map(has_ended, workers)))
    assert not (tmp_path / "out.csv").exists()


def test_a_terminal_shows_the_progress(files, tmp_path):
    screen, terminal = os.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    os.set_blocking(screen, False)
    with (
        os.fdopen(screen, "rb") as shown,
        os.fdopen(terminal),
        endless_match(files, tmp_path / "out.csv", stderr=terminal),
    ):
        eventually(lambda: b"it/s" in (shown.read() or b""))


def test_a_command_stops_and_says_so_if_a_worker_dies(files, tmp_path):
    with endless_match(files, tmp_path / "out.csv") as (process, workers):
        workers[0].kill()
        assert "error: a worker died" in process.communicate()[1]
        assert has_ended(workers[1])
    assert not list(tmp_path.iterdir())


def test_a_bad_number_of_workers_is_refused(files):
    assert "PHRASEVEC_WORKERS: give a whole number" in command("dedupe", files / "titles.txt", workers=0).stderr


@pytest.mark.parametrize("has_threads", [False, True], ids=["forked", "in threads"])
def test_the_library_gives_the_same_vectors_and_errors_on_every_core(model, monkeypatch, has_threads):
    texts, finished = [f"{title} {i}" for i in range(5) for title in titles(4000)], threading.Event()
    monkeypatch.setenv("PHRASEVEC_WORKERS", "1")
    expected = model.encode(texts)
    monkeypatch.setenv("PHRASEVEC_WORKERS", "2")
    threading.Thread(target=finished.wait, daemon=not has_threads).start()
    try:
        np.testing.assert_array_equal(model.encode(texts), expected)
        with pytest.raises(phrasevec.InputError, match="300 tokens") as raised:
            model.encode([*texts, TOO_LONG, *texts[:1024], 7])
    finally:
        finished.set()
    assert raised.value.param == "texts[20000]"
