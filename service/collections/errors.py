"""What can go wrong with a collection, whichever database holds it."""

from phrasevec.errors import UserError, excerpt


class NoSuchCollectionError(UserError):
    def __init__(self, name: str) -> None:
        super().__init__(f"there is no collection {excerpt(name, 64)}; create it with PUT /collections/{{name}}")


class StoreError(UserError):
    """The database cannot be used as it is. The message is for the operator, and may name hosts and paths."""


class UnavailableError(StoreError):
    """Trying again later may well work."""


class TableGoneError(UnavailableError):
    """It was dropped after the transaction took its snapshot."""


class DiskFullError(StoreError):
    """The write was undone."""
