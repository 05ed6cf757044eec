"""The application, put together."""

from starlette.types import ASGIApp

from service.api.dispatcher import Dispatcher
from service.api.logs import LogWriter
from service.api.middleware.cors import Cors
from service.api.middleware.observation import Observation
from service.api.routes.table import all_routes
from service.api.state import State


def create_app(state: State, writer: LogWriter) -> ASGIApp:
    app: ASGIApp = Dispatcher(all_routes(state.settings), state)
    if state.settings.cors_origins:
        app = Cors(app, state.settings.cors_origins)
    return Observation(app, state.metrics, writer, state.settings)
