"""phrasevec serve"""

from pathlib import Path
from typing import Annotated

from typer import Option

from service.settings import read_settings


def serve(
    host: Annotated[str | None, Option(show_default="127.0.0.1")] = None,
    port: Annotated[int | None, Option(show_default="8000", help="0 picks a free one.")] = None,
    model: Annotated[Path | None, Option(show_default="the English model", help="A model folder.")] = None,
    scorer: Annotated[Path | None, Option(show_default="the packaged one", help="A scorer's folder.")] = None,
    threads: Annotated[int | None, Option(show_default="the CPU quota, at most 4", help="Inference threads.")] = None,
    data_dir: Annotated[
        str | None, Option(metavar="PATH", show_default="your own data folder", help="Where collections are kept.")
    ] = None,
    database_url: Annotated[str | None, Option(help="Keep them in PostgreSQL instead, for replicas to share.")] = None,
    api_key: Annotated[
        str | None, Option(help="Require it as a bearer token. PHRASEVEC_API_KEY hides it from ps.")
    ] = None,
    open_collections: Annotated[
        bool | None, Option("--open-collections", help="With no key, let anyone who can connect use collections.")
    ] = None,
    cors_origins: Annotated[str | None, Option(help="Origins that browsers may call from, with commas.")] = None,
    log_format: Annotated[str | None, Option(metavar="json|text", show_default="text on a terminal")] = None,
) -> None:
    """Serve a model over HTTP. Every flag and limit is also a PHRASEVEC_* variable."""
    from service.api import server  # the other commands start faster without it

    settings = read_settings(
        host=host,
        port=port,
        model=model,
        scorer=scorer,
        threads=threads,
        data_dir=data_dir,
        database_url=database_url,
        api_key=api_key,
        open_collections=open_collections,
        cors_origins=cors_origins,
        log_format=log_format,
    )
    server.serve(settings)
