"""Starting and stopping the process."""

import gc
import logging
import socket
import sys
from types import FrameType

import uvicorn
from threadpoolctl import threadpool_limits

from service.api.app import create_app
from service.api.state import State
from service.embedder import Embedder
from service.errors import UserError
from service.settings import Settings

log = logging.getLogger("phrasevec")


class _Server(uvicorn.Server):
    def __init__(self, state: State) -> None:
        settings = state.settings
        config = uvicorn.Config(
            create_app(state),
            access_log=False,
            log_config=None,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,  # longer than the usual load balancer's, so that it is the one to hang up
            timeout_lame_duck=settings.drain_seconds,
            timeout_graceful_shutdown=settings.stop_seconds,
        )
        super().__init__(config)
        self._state = state

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Fail /ready at once. uvicorn tells the application only after it has closed the port."""
        self._state.stopping = True
        super().handle_exit(sig, frame)


def serve(settings: Settings) -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    logging.getLogger("uvicorn").setLevel(logging.WARNING)
    threadpool_limits(1)  # the inference threads are the only parallelism
    sys.setswitchinterval(0.001)  # or a busy thread keeps the event loop waiting 5 ms at every turn
    state = State(settings, Embedder.load(settings.model))
    state.lexicon.index(state.embedder.choose(None))
    server = _Server(state)
    gc.freeze()  # or each full collection would walk the whole vocabulary
    with _listen(settings.host, settings.port) as listener:
        host = f"[{settings.host}]" if ":" in settings.host else settings.host
        log.info("Serving %s at http://%s:%d", state.embedder.model_id, host, listener.getsockname()[1])
        server.run([listener])


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise UserError(f"cannot listen on {host}:{port}: {error.strerror}; choose another --host or --port") from error
