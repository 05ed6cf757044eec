"""Quality against the number of dimensions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from matplotlib.figure import Figure

from phrasevec.embedder import Embedder
from phrasevec.errors import UserError
from phrasevec.tables.cells import NUMBER, positions, to_number
from phrasevec.tables.rows import Dialect, TableError
from phrasevec.tables.table import read_table
from phrasevec.text.tokeniser import normalise
from training.evaluation.evaluating import Evaluation
from training.evaluation.scoring import Split
from training.evaluation.served import Scoring
from training.plots.drawing import panels

_MARKERS = "os^Dv<>"
_MOST_PANELS = 24


class Point(NamedTuple):
    dim: int
    composer: str
    benchmark: str
    score: float


def read_points(path: Path, dialect: Dialect) -> Iterator[Point]:
    """Rows under a header that names the fields of `Point`, in any order."""
    table = read_table(path, dialect, Point._fields)
    columns = [column for name in Point._fields for column in positions(table.columns, [name])]
    if len(columns) != len(Point._fields):
        raise TableError(path, f"expected a header with the columns {', '.join(Point._fields)}")
    spellings: dict[str, str] = {}
    for line, cells in table.rows:
        dim, composer, benchmark, score = (cells[column] for column in columns)
        size = to_number(dim) if NUMBER.fullmatch(dim) else 0.0
        if not (size > 0 and size.is_integer() and composer and benchmark and NUMBER.fullmatch(score)):
            raise TableError(path, "expected a whole number of dimensions, a composer, a benchmark and a score", line)
        composer, benchmark = (spellings.setdefault(normalise(name), name) for name in (composer, benchmark))
        yield Point(int(size), composer, benchmark, to_number(score))


def measure_points(model: Path, benchmarks: Path, split: Split, only: Sequence[str]) -> Iterator[Point]:
    embedder = Embedder.load(model)
    evaluation = Evaluation(embedder, {name: Scoring().served(embedder, name) for name in embedder.composers})
    for result in evaluation.on_benchmarks(benchmarks, split, only).results:
        for composer, estimate in result.scores.items():
            yield Point(embedder.dim, composer, result.name, estimate.value)


def draw_dimensions(figure: Figure, points: Sequence[Point]) -> None:
    """A panel for each benchmark, and a line for each composer."""
    lines: dict[str, dict[str, dict[int, float]]] = defaultdict(lambda: defaultdict(dict))
    for dim, composer, benchmark, score in points:
        if lines[benchmark][composer].setdefault(dim, score) != score:
            raise UserError(f"{composer} has two scores on {benchmark} at {dim} dimensions; leave one out")
    if not lines:
        raise UserError("there are no scores to draw")
    if len(lines) > _MOST_PANELS:
        raise UserError(f"there are scores on {len(lines):,} benchmarks, but a picture takes {_MOST_PANELS}")
    composers = list(dict.fromkeys(point.composer for point in points))
    dims = sorted({point.dim for point in points})
    handles = {}
    for axes, (benchmark, scores) in zip(panels(figure, len(lines), 4, 2.4, 2.4), lines.items(), strict=True):
        for composer, by_dim in scores.items():
            style = composers.index(composer)
            xs, ys = zip(*sorted(by_dim.items()), strict=True)
            (handles[composer],) = axes.plot(xs, ys, color=f"C{style}", marker=_MARKERS[style % len(_MARKERS)], ms=4)
        axes.set(title=benchmark, xscale="log", xlabel="dimensions")
        axes.set_xticks(dims, map(str, dims))
        axes.minorticks_off()
        axes.grid(color="0.9")
    figure.supylabel("score", fontsize="medium")
    figure.legend(handles.values(), handles, loc="outside upper center", ncols=6, frameon=False)
