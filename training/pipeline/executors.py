"""The pool that runs a build's shards."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

from threadpoolctl import threadpool_limits

from training.pipeline.workspace import Workspace


@contextmanager
def open_workspace(folder: Path, workers: int) -> Iterator[Workspace]:
    pool = ProcessPoolExecutor(workers, get_context("spawn"), _one_thread) if workers > 1 else ThreadPoolExecutor(1)
    with pool:
        yield Workspace(folder, pool, workers)


def _one_thread() -> None:
    threadpool_limits(1)
