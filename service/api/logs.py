"""The log: JSON Lines or plain text on standard error, with nothing that a caller sent but its request id."""

import logging
import os
import threading
import time
import traceback
from collections import deque
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import orjson

from service.settings import Settings

log = logging.getLogger("phrasevec")

_BACKLOG = 65_536
_FLUSH_SECONDS = 0.1
_STANDARD_ERROR = 2


class LogWriter(logging.Handler):
    """Lines are formatted and written on a thread, many at once.

    So a line costs a request one append, and a reader that stalls loses old lines but never stops the service.
    """

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._format = _as_json if settings.log_format == "json" else _as_text
        self._quotes_errors = settings.log_level == "debug"
        self._entries: deque[tuple[float, str, str, dict[str, Any]]] = deque(maxlen=_BACKLOG)
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._work, name="log", daemon=True)
        self._thread.start()

    def add(self, level: str, message: str, fields: dict[str, Any]) -> None:
        self._entries.append((time.time(), level, message, fields))

    def emit(self, record: logging.LogRecord) -> None:
        fields = {"request_id": request_id} if (request_id := getattr(record, "request_id", None)) else {}
        if record.exc_info and (error := record.exc_info[1]):
            # An exception's own words can quote a phrase.
            ending = repr(error) if self._quotes_errors else type(error).__name__
            fields["traceback"] = "".join(traceback.format_tb(error.__traceback__)) + ending
        self.add(record.levelname.lower(), record.getMessage(), fields)

    def flush(self) -> None:
        """For the end of the process: later lines are not written."""
        self._stopping.set()
        self._thread.join(timeout=2)

    def _work(self) -> None:
        is_last = False
        while not is_last:
            is_last = self._stopping.wait(_FLUSH_SECONDS)
            entries = [self._entries.popleft() for _ in range(len(self._entries))]
            unwritten = memoryview(b"".join([self._format(*entry) for entry in entries]))
            with suppress(OSError):  # there is nowhere left to say so
                while unwritten:
                    unwritten = unwritten[os.write(_STANDARD_ERROR, unwritten) :]


def start_logging(settings: Settings) -> LogWriter:
    writer = LogWriter(settings)
    logging.basicConfig(level=logging.WARNING, handlers=[writer])
    logging.captureWarnings(True)
    log.setLevel(settings.log_level.upper())
    return writer


def _as_json(seconds: float, level: str, message: str, fields: dict[str, Any]) -> bytes:
    line = {"time": datetime.fromtimestamp(seconds, UTC), "level": level, "message": _encodable(message), **fields}
    return orjson.dumps(line, option=orjson.OPT_UTC_Z | orjson.OPT_APPEND_NEWLINE)


def _as_text(seconds: float, level: str, message: str, fields: dict[str, Any]) -> bytes:
    words = [time.strftime("%H:%M:%S", time.localtime(seconds)), level, _encodable(message)]
    words += [f"\n{value}" if name == "traceback" else f"{name}={value}" for name, value in fields.items()]
    return f"{' '.join(words)}\n".encode()


def _encodable(message: str) -> str:
    """A path that is not UTF-8 must not end the thread."""
    return message.encode(errors="backslashreplace").decode()
