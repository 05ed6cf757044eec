"""/collections: lists of your own that the service keeps."""

import re
from collections.abc import Sequence
from typing import Annotated, Any, TypeAlias

import orjson
from fastapi import APIRouter, Depends, Path, Query, Response

from service.api.body import parse_body, receive_body
from service.api.call import Call, ThisCall
from service.api.collection_call import composer_for, find_collection, in_store
from service.api.collection_schemas import (
    CollectionReply,
    CreateRequest,
    DeletedReply,
    DeleteRequest,
    ItemsPage,
    ItemsRequest,
    NewItem,
    WrittenReply,
)
from service.api.errors import json_response
from service.api.json_route import JsonRoute
from service.api.metadata import refuse_rounded_integers
from service.api.reader import over_limit
from service.api.schemas import NAME_PATTERN, Tokens
from service.collections.items import Item
from service.collections.records import SERIALS_A_COLLECTION, Collection
from service.errors import InputError, excerpt
from service.text.phrase import Phrase

Name: TypeAlias = Annotated[str, Path(json_schema_extra={"pattern": NAME_PATTERN}, examples=["jobs"])]


async def _checked(name: Name) -> str:
    if not re.fullmatch(NAME_PATTERN, name):
        message = "a name is up to 64 of A-Z, a-z, 0-9, _, . and -, and starts with a letter or a digit"
        raise InputError(message, param="name")
    return name


CheckedName: TypeAlias = Annotated[str, Depends(_checked)]

router = APIRouter(tags=["collections"])
# A JsonRoute documents its dependencies, but does not run them.
_with_body = APIRouter(route_class=JsonRoute, dependencies=[Depends(_checked)])

_OPTIONAL_BODY = {"requestBody": {"content": {"application/json": {"schema": CreateRequest.model_json_schema()}}}}


@router.get("/collections", response_model=list[CollectionReply])
async def list_collections(call: ThisCall) -> Response:
    """Every collection, by name."""
    collections = await in_store(call, "lookup", call.state.store.collections)
    return json_response([_described(call, collection) for collection in collections])


@router.put(
    "/collections/{name}",
    status_code=201,
    response_model=CollectionReply,
    responses={200: {"model": CollectionReply, "description": "It exists already."}},
    openapi_extra=_OPTIONAL_BODY,
)
async def create_collection(name: CheckedName, call: ThisCall) -> Response:
    """Create a collection, unless it exists."""
    raw = await receive_body(call.request, call.ticket, call.limits)
    named = parse_body(raw, CreateRequest, call.limits).composer if raw else None
    composer, store = call.embedder.choose(named), call.state.store
    existing = {collection.name: collection for collection in await in_store(call, "lookup", store.collections)}
    collection, is_new = existing.get(name), False
    if not collection:
        collection, is_new = await in_store(call, "write", lambda: store.create(name, composer))
    composer_for(call, collection, named)
    return json_response(_described(call, collection), 201 if is_new else 200)


@router.get("/collections/{name}", response_model=CollectionReply)
async def describe_collection(name: CheckedName, call: ThisCall) -> Response:
    """A collection's size and composer."""
    return json_response(_described(call, await find_collection(call, name)))


@router.delete("/collections/{name}", status_code=204)
async def delete_collection(name: CheckedName, call: ThisCall) -> Response:
    """Delete a collection and all its items."""
    collection = await find_collection(call, name)
    await in_store(call, "write", lambda: call.state.store.drop(collection))
    return Response(status_code=204)


@router.get("/collections/{name}/items", response_model=ItemsPage)
async def list_items(
    name: CheckedName,
    call: ThisCall,
    limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    cursor: Annotated[str | None, Query(description="The last page's `next_cursor`.")] = None,
) -> Response:
    """A page of items, in the order that they first came in."""
    after = _place_of(cursor)
    collection = await find_collection(call, name)
    call.ticket.charge(limit)

    def page() -> bytes:
        items, last = call.state.store.page(collection, after, limit)
        return orjson.dumps({"items": items, "next_cursor": last and str(last)})

    written = await in_store(call, "small", page)
    call.hold_reply(len(written))
    return Response(written, media_type="application/json")


@_with_body.post("/collections/{name}/items", response_model=WrittenReply)
async def write_items(body: ItemsRequest, call: ThisCall) -> Response:
    """Add items, replacing those with the same ids. All of them are durable once this returns 200, or none is."""
    collection = await _named_in_path(call)
    composer = composer_for(call, collection, body.composer)
    items, phrases = await call.prepare("tokenise", lambda: _read_items(body.items, call))
    call.charge()
    call.ticket.hold(4 * call.embedder.dim * len(items))
    vectors = await call.compose(phrases, composer)
    call.ticket.release_work()
    replaced = await in_store(call, "write", lambda: call.state.store.write(collection, items, vectors))
    warnings = {"warnings": call.reader.warnings} if call.reader.warnings else {}
    return json_response({"created": len(items) - replaced, "replaced": replaced, **warnings})


@_with_body.post("/collections/{name}/items/delete", response_model=DeletedReply)
async def delete_items(body: DeleteRequest, call: ThisCall) -> Response:
    """Delete the items with these ids. An id that is not there is passed over."""
    collection = await _named_in_path(call)
    composer_for(call, collection, body.composer)
    deleted = await in_store(call, "write", lambda: call.state.store.delete(collection, body.ids))
    return json_response({"deleted": deleted})


router.include_router(_with_body)


async def _named_in_path(call: Call) -> Collection:
    return await find_collection(call, await _checked(call.request.path_params["name"]))


def _described(call: Call, collection: Collection) -> dict[str, Any]:
    return {"name": collection.name, "count": collection.size, "composer": call.state.store.composer_of(collection)}


def _place_of(cursor: str | None) -> int:
    if cursor and not (re.fullmatch("[0-9]{1,12}", cursor) and int(cursor) < SERIALS_A_COLLECTION):
        raise InputError("this is not a cursor; send the last page's next_cursor, or none", param="cursor")
    return int(cursor or 0)


def _read_items(new: Sequence[NewItem], call: Call) -> tuple[list[Item], list[Phrase]]:
    phrases = call.reader.read(
        [one.text if one.tokens is None else Tokens(tokens=one.tokens) for one in new], "items[{}]"
    )
    items: list[Item] = []
    positions: dict[str, int] = {}
    for i, one in enumerate(new):
        item: Item = {"id": one.text if one.id is None else one.id, "text": one.text, "metadata": one.metadata}
        if one.tokens is not None:
            _check_unread_text(one.text, f"items[{i}].text", call.limits.max_phrase_characters)
            item["tokens"] = [token.model_dump(exclude={"weight"}, exclude_none=True) for token in one.tokens]
        if (first := positions.setdefault(item["id"], i)) != i:
            cause = f"the id {excerpt(item['id'])} is also that of items[{first}]"
            remedy = "send each id once (it defaults to the text)"
            raise InputError(f"{cause}; {remedy}", param=f"items[{i}].id", code="duplicate_id")
        items.append(item)
    refuse_rounded_integers(items, call.body)
    return items, phrases


def _check_unread_text(text: str, param: str, most_characters: int) -> None:
    if len(text) > most_characters:
        raise over_limit(f"{len(text):,} characters", most_characters, param, "send phrases, not documents")
    if not text.strip():
        raise InputError("the text is empty; send what the tokens spell", param=param, code="empty_phrase")
