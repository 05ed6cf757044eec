"""Errors whose message is written for the person who will read it."""


class UserError(Exception):
    """Something the user can mend. Commands print it as one line."""


class ModelError(UserError):
    """A model folder that is missing, damaged, or newer than this phrasevec."""


class InputError(UserError, ValueError):
    """Bad input. `param` says where, as a path such as `texts[3]`, and `code` names the kind of fault."""

    def __init__(self, message: str, *, param: str | None = None, code: str = "invalid_input") -> None:
        super().__init__(f"{param}: {message}" if param else message)
        self.param = param
        self.code = code


def over_limit(what: str, limit: int, param: str | None, remedy: str = "send less at a time") -> InputError:
    return InputError(f"{what}, but the limit is {limit:,}; {remedy}", param=param, code="limit_exceeded")


def excerpt(text: str, length: int = 40) -> str:
    """A user's text, short and safe enough to quote in a message."""
    return repr(text if len(text) <= length else text[:length] + "...")
