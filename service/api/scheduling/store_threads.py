"""Running the store's blocking calls, away from the inference threads: a slow database must not slow /compose."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeAlias, TypeVar

from service.collections.errors import UnavailableError
from service.settings import Settings

T = TypeVar("T")
Lane: TypeAlias = Literal["lookup", "small", "large", "write"]

# Each kind of call has threads of its own, so that none waits behind a slower kind. A thread is a connection.
_THREADS: dict[Lane, int] = {"lookup": 2, "small": 3, "large": 2, "write": 2}
# Every request starts with a lookup, so a database that hangs is found out this soon.
_LOOKUP_SECONDS = 5


class StoreThreads:
    def __init__(self, settings: Settings) -> None:
        self._seconds = settings.store_seconds
        self._pools = {lane: ThreadPoolExecutor(threads, f"store-{lane}") for lane, threads in _THREADS.items()}

    async def run(self, lane: Lane, work: Callable[[], T]) -> T:
        """Past its deadline the wait ends in `UnavailableError`, though the work may still finish."""
        try:
            async with asyncio.timeout(min(self._seconds, _LOOKUP_SECONDS) if lane == "lookup" else self._seconds):
                return await asyncio.get_running_loop().run_in_executor(self._pools[lane], work)
        except TimeoutError:
            raise UnavailableError("timed out") from None
