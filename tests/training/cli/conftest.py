import sys

import pytest

from tests.building import build_command
from tests.training.recipes import write
from training.__main__ import main


@pytest.fixture
def run(tmp_path, toy_corpus, monkeypatch, capsys):
    """The command in this process, which spares its imports. Returns what it printed, or its error."""

    def command(recipe, *flags, corpus=toy_corpus):
        flags = "--recipe", write(tmp_path / "recipe.toml", recipe), *(["--corpus", corpus] if corpus else []), *flags
        monkeypatch.setattr(sys, "argv", build_command(*flags, folder=tmp_path)[2:])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or capsys.readouterr()

    return command
