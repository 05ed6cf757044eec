import pytest
from hypothesis import settings

from service.embedder import Embedder
from tests.servers import running

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def embedder():
    """The shipped model, in this process."""
    return Embedder.load()


@pytest.fixture(scope="session")
def server():
    """The shipped model with default settings, shared by every test that leaves it as it found it."""
    with running() as started:
        yield started
