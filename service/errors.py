"""Errors whose message is written for the person who will read it."""


class UserError(Exception):
    """Something the user can mend. Commands print it as one line."""


class ModelError(UserError):
    """A model folder that cannot be served."""


class InputError(UserError):
    """Bad input. `param` says where, as a path such as `phrases[3]`."""

    def __init__(self, message: str, *, param: str | None = None, code: str = "invalid_input") -> None:
        super().__init__(f"{param}: {message}" if param else message)
        self.param = param
        self.code = code


def excerpt(text: str, length: int = 40) -> str:
    """A user's text, short and safe enough to quote in a message."""
    return repr(text if len(text) <= length else text[:length] + "...")
