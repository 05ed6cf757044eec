"""phrasevec copy"""

from contextlib import closing
from typing import Annotated

from typer import Argument

from phrasevec.errors import UserError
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
    say(f"Copied {counted(copied.collections, 'collection')} with {counted(copied.items, 'item')}.")
    if copied.damaged:
        counts = ", ".join(f"{counted(count, 'item')} of {name}" for name, count in copied.damaged.items())
        raise UserError(f"the copy lacks what is damaged in the source: {counts}; load those again")
