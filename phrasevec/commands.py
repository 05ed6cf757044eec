"""What the two command lines share: an error that the user can mend is one line, not a traceback."""

import sys

import typer

from phrasevec.errors import UserError


def new_app(about: str) -> typer.Typer:
    app = typer.Typer(help=about, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(lambda: None)  # keeps the command's name even when there is only one
    return app


def run(app: typer.Typer) -> None:
    try:
        app()
    except UserError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        sys.exit(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
