"""What every request that names a collection does first."""

from collections.abc import Callable
from typing import TypeVar

from service.api.call import Call
from service.api.errors import ApiError
from service.api.store_threads import Lane
from service.collections.records import Collection

T = TypeVar("T")


async def in_store(call: Call, lane: Lane, work: Callable[[], T]) -> T:
    return await call.state.store_threads.run(lane, work, call.request.scope["request_id"])


async def find_collection(call: Call, name: str) -> Collection:
    call.ticket.release_work()  # waiting for the database must not fill the queue for the other routes
    return await in_store(call, "lookup", lambda: call.state.store.find(name))


def composer_for(call: Call, collection: Collection, named: str | None) -> str:
    composer = call.state.store.composer_of(collection)
    if named is not None and call.embedder.choose(named) != composer:
        message = f"this collection uses the composer {composer}; leave composer out, or create another collection"
        raise ApiError(409, "composer_conflict", message, param="composer")
    return composer
