"""What the pictures have in common."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import ceil
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from phrasevec.errors import UserError
from phrasevec.files import replacing
from phrasevec.progress import say

_SUFFIXES = (".png", ".svg", ".pdf")


@contextmanager
def picture(out: Path) -> Iterator[Figure]:
    """A figure that is saved when the block ends."""
    if out.suffix.lower() not in _SUFFIXES:
        raise UserError(f"--out must end in {', '.join(_SUFFIXES)}")
    # Labels come from users' data, where a dollar sign is no formula: PRP$ is a tag.
    with rc_context({"text.parse_math": False, "font.size": 9, "axes.titlesize": 10}):
        figure = Figure(layout="constrained", dpi=110)
        yield figure
        with replacing(out) as draft:
            figure.savefig(draft)
    say(f"wrote {out}")


def panels(figure: Figure, count: int, most_columns: int, width: float, height: float) -> list[Axes]:
    """A grid with its rows as even as can be. `width` and `height` are a panel's, in inches."""
    rows = ceil(count / most_columns)
    columns = ceil(count / rows)
    figure.set_size_inches(max(columns * width + 1, 7), rows * height + 0.6)
    return [figure.add_subplot(rows, columns, place + 1) for place in range(count)]
