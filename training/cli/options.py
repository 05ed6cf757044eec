"""Options that several commands share."""

from enum import Enum
from pathlib import Path
from typing import Annotated, TypeAlias

from typer import Option


class SplitName(Enum):
    """Typer takes a `Literal` only from version 0.19."""

    TEST = "test"
    DEV = "dev"


ModelFolder: TypeAlias = Annotated[Path | None, Option(show_default="the English model", help="A model folder.")]
Split: TypeAlias = Annotated[SplitName, Option(help="Choose settings on dev; report on test.")]
Only: TypeAlias = Annotated[list[str] | None, Option(show_default="all", help="Benchmarks, such as ML-AN,BiRD.")]
AsJson: TypeAlias = Annotated[bool, Option("--json", help="Print JSON instead of a table.")]
Columns: TypeAlias = Annotated[
    str,
    Option(
        metavar="FIRST,SECOND[,RATING]",
        show_default="found from the file",
        help="The columns of the pairs, by name or by number from 1.",
    ),
]


def listed(*values: str) -> list[str]:
    """A flag may be repeated, or have commas between its names."""
    return [name.strip() for value in values for name in value.split(",") if name.strip()]
