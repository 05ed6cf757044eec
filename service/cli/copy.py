"""phrasevec copy"""

from contextlib import closing
from typing import Annotated

from typer import Argument

from phrasevec.progress import counted, say, track


def copy(
    source: Annotated[str, Argument(help="A data folder or a postgresql:// URL. It may be in use.")],
    target: Annotated[str, Argument(help="A data folder or a postgresql:// URL that holds no collections.")],
) -> None:
    """Copy every collection to another store, from one snapshot: to move, back up or restore them."""
    # The other commands start faster without these.
    from service.collections.copying import copy_collections
    from service.collections.opening import open_database

    with closing(open_database(source, owner=False)) as reader, closing(open_database(target, owner=True)) as writer:
        copied = copy_collections(reader, writer, track)
    items = sum(collection.size for collection in copied)
    say(f"Copied {counted(len(copied), 'collection')} with {counted(items, 'item')}.")
