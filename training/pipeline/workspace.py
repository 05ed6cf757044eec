"""Where a build keeps its finished stages, and who runs its shards."""

import hashlib
import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from time import perf_counter
from typing import Generic, NamedTuple, Protocol, TypeVar

from pydantic_core import to_json

from phrasevec.files import replacing
from phrasevec.progress import say, track

T = TypeVar("T")
R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)


class Future(Protocol[R_co]):
    def result(self) -> R_co: ...
    def cancel(self) -> object: ...


class Executor(Protocol):
    """The part of `concurrent.futures` that a build uses."""

    def submit(self, function: Callable[[T], R], shard: T, /) -> Future[R]: ...


class Done(NamedTuple, Generic[T]):
    """A stage's result. Later stages list `key` among their inputs, so that they run again when it changes."""

    value: T
    key: str


def fingerprint(*inputs: object) -> str:
    """Inputs are settings, the keys of earlier stages, or anything else that JSON can hold."""
    return hashlib.sha256(to_json([version("phrasevec"), *inputs])).hexdigest()[:20]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Workspace:
    folder: Path
    executor: Executor
    workers: int

    def stage(self, name: str, inputs: Iterable[object], make: Callable[[Path], T]) -> Done[T]:
        """Run `make` unless it has already run on these inputs. It is given a path for its checkpoint."""
        key = fingerprint(name, *inputs)
        path = self.folder / "stages" / f"{name.replace(' ', '-')}-{key}.pickle"
        if path.exists():
            say(f"{name}: already done")
            return Done(pickle.loads(path.read_bytes()), key)
        started, checkpoint = perf_counter(), path.with_suffix(".checkpoint")
        value = make(checkpoint)
        with replacing(path) as draft:
            draft.write_bytes(pickle.dumps(value))
        checkpoint.unlink(missing_ok=True)
        say(f"{name}: done in {perf_counter() - started:.0f} s")
        return Done(value, key)

    def map(self, name: str, function: Callable[[T], R], shards: Iterable[T], total: int | None = None) -> Iterator[R]:
        """`function` of each shard, in order. Few are in flight at once, so memory does not grow with the corpus."""
        return track(self._results(function, shards), name, total)

    def _results(self, function: Callable[[T], R], shards: Iterable[T]) -> Iterator[R]:
        running: deque[Future[R]] = deque()
        try:
            for shard in shards:
                running.append(self.executor.submit(function, shard))
                if len(running) > self.workers:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            for future in running:
                future.cancel()
