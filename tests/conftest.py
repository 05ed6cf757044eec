import pytest
from hypothesis import settings

import phrasevec
from phrasevec.embedder import Embedder
from tests import treebank
from tests.building import build
from tests.postgres import running_postgres
from tests.servers import running

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def embedder():
    """The shipped model, in this process."""
    return Embedder.load()


@pytest.fixture(scope="session")
def model():
    """The same, as the library offers it."""
    return phrasevec.load()


@pytest.fixture(scope="session")
def server():
    """The shipped model with default settings, shared by every test that leaves it as it found it."""
    with running() as started:
        yield started


@pytest.fixture(scope="session")
def postgres():
    with running_postgres() as started:
        yield started


@pytest.fixture(scope="session")
def toy_corpus(tmp_path_factory):
    """The generated treebank, as a CoNLL-U file."""
    path = tmp_path_factory.mktemp("corpus") / "toy.conllu"
    path.write_text(treebank.conllu())
    return path


@pytest.fixture(scope="session")
def tiny_model(toy_corpus, tmp_path_factory):
    """A model folder that the real command built from it, with the composers dependency, fct and add."""
    folder = tmp_path_factory.mktemp("tiny")
    finished = build("--recipe", treebank.RECIPE, "--corpus", toy_corpus, folder=folder)
    assert finished.returncode == 0, finished.stderr
    return folder / "model"
