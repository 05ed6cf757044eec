"""One request's way through the service: read its phrases, pay for the work, run it in slices."""

import asyncio
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np
from fastapi import Depends, Request, Response

from service.api.admission import SMALL_WORK, Ticket
from service.api.errors import json_response
from service.api.reader import PhraseReader, over_limit
from service.api.schemas import PhraseInput
from service.api.state import State
from service.arrays import Floats
from service.embedder import batches
from service.text.phrase import Phrase

T = TypeVar("T")

_QUICK_BODY_BYTES = 16_384


class Call:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.state: State = request.app.state.shared
        self.embedder = self.state.embedder
        self.limits = self.state.settings
        self.ticket: Ticket = request.scope["ticket"]
        self.reader = PhraseReader(self.embedder, self.limits)
        self.body = b""
        self._reply_bytes = 0
        self._watcher: asyncio.Task[None] | None = None

    async def prepare(self, stage: str, work: Callable[[], T]) -> T:
        """Do Python work that grows with the body: on a thread, if it could hold up other requests."""
        started = perf_counter()
        result = work() if len(self.body) <= _QUICK_BODY_BYTES else await asyncio.to_thread(work)
        self.state.metrics.stage[stage].observe(perf_counter() - started)
        return result

    async def read(self, inputs: Sequence[PhraseInput], param: str) -> list[Phrase]:
        return await self.prepare("tokenise", lambda: self.reader.read(inputs, param))

    def charge(self, extra_work: int = 0, reply_bytes: int = 0) -> None:
        """Queue the tokens read so far and any other work, or raise a 429."""
        work = self.reader.tokens + extra_work
        self.ticket.charge(work)
        self.hold_reply(reply_bytes)
        if work > SMALL_WORK and not self._watcher:
            self._watcher = asyncio.create_task(self._cancel_when_gone(asyncio.current_task()))

    def hold_reply(self, size: int) -> None:
        self._reply_bytes += size
        if self._reply_bytes > self.limits.max_reply_bytes:
            raise over_limit(
                f"the reply would pass {self._reply_bytes:,} bytes", self.limits.max_reply_bytes, None, "ask for less"
            )
        self.ticket.hold(size)

    async def compose(self, phrases: Sequence[Phrase], composer: str) -> Floats:
        parts = [await self.state.batcher.compose(phrases[part], composer) for part in batches(phrases)]
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def reply(self, composer: str, **fields: Any) -> Response:
        return json_response(
            {"model": self.embedder.model_id, "composer": composer, "warnings": self.reader.warnings, **fields}
        )

    @property
    def client_has_gone(self) -> bool:
        return self._watcher is not None and self._watcher.done()

    def close(self) -> None:
        self.ticket.release_work()
        if self._watcher:
            self._watcher.cancel()

    async def _cancel_when_gone(self, handler: asyncio.Task[Any] | None) -> None:
        await self.request.receive()  # after the body, the only message is the disconnect
        if handler:
            handler.cancel()


async def _this_call(request: Request) -> Call:
    return Call(request)  # async, or FastAPI would make it on a thread


ThisCall: TypeAlias = Annotated[Call, Depends(_this_call)]
