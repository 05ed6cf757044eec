"""What every request that names a collection does first."""

from service.api.errors import ApiError
from service.api.requests.context import Context
from service.collections.records import Collection


async def find_collection(context: Context, name: str) -> Collection:
    context.reservation.release_work()  # waiting for the database must not fill the queue for the other routes
    return await context.service.store_threads.run("lookup", lambda: context.service.store.find(name))


def composer_for(context: Context, collection: Collection, named: str | None) -> str:
    composer = context.service.store.composer_of(collection)
    if named is not None and context.embedder.choose(named) != composer:
        message = f"this collection uses the composer {composer}; leave composer out, or create another collection"
        raise ApiError(409, "composer_conflict", message, param="composer")
    return composer
