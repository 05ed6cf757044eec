import csv
import io
import os

import pytest
from typer.testing import CliRunner

from phrasevec.embedder import Embedder
from service.cli import app


@pytest.fixture
def phrasevec(embedder, monkeypatch, tmp_path):
    """Run a command in this process and in an empty folder, with the model that is already loaded."""
    monkeypatch.setattr(Embedder, "load", lambda folder: embedder)
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("PHRASEVEC_")]:
        monkeypatch.delenv(name)
    return lambda *arguments: CliRunner().invoke(app, [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def records(phrasevec):
    """The table that a command writes."""

    def run(*arguments):
        result = phrasevec(*arguments)
        assert result.exit_code == 0, result.stderr
        return list(csv.DictReader(io.StringIO(result.stdout)))

    return run


@pytest.fixture
def save(tmp_path):
    def write(name, *lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        return name

    return write
