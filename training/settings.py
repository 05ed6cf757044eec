"""What every part of a recipe has in common."""

from collections.abc import Callable, Collection

from pydantic import BaseModel, ConfigDict

from phrasevec.errors import excerpt


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


def one_of(*tables: Collection[str]) -> Callable[[str], str]:
    """A validator for a name that must be in one of the tables."""

    def check(name: str) -> str:
        if name not in (names := [each for table in tables for each in table]):
            raise ValueError(f"{excerpt(name)} is not one of {', '.join(names)}")
        return name

    return check
