"""Running the store's blocking calls, away from the inference threads: a slow database must not slow /compose."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeAlias, TypeVar

from service.api.errors import ApiError
from service.api.logs import log
from service.collections.errors import DiskFullError, NoSuchCollectionError, StoreError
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

    async def run(self, lane: Lane, work: Callable[[], T], request_id: str) -> T:
        """The cause of a failure goes to the log: it is for the operator, and can name hosts and paths."""
        try:
            async with asyncio.timeout(min(self._seconds, _LOOKUP_SECONDS) if lane == "lookup" else self._seconds):
                return await asyncio.get_running_loop().run_in_executor(self._pools[lane], work)
        except NoSuchCollectionError as error:
            raise ApiError(404, "collection_not_found", str(error)) from None
        except DiskFullError as error:
            log.error("Cannot write collections: %s", error, extra={"request_id": request_id})
            message = "the collections' disk is full or cannot be written, so nothing was changed; free some space"
            raise ApiError(507, "disk_full", message) from None
        except (StoreError, TimeoutError) as error:
            log.error("Collections are unavailable: %s", str(error) or "timed out", extra={"request_id": request_id})
            message = "the collections' database is not answering; send the request again, which is always safe"
            raise ApiError(503, "store_unavailable", message, headers={"Retry-After": "1"}) from None
