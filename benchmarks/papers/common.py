"""What the scripts share: their flags, the stages of a build, and tables in Markdown."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple, Self, cast

from training.cli.build import DEFAULT_CACHE
from training.corpus.sources import find_files
from training.evaluation.benchmarks import dev_and_test_texts
from training.evaluation.figures import Doubles, Figure, interval
from training.build.executors import open_workspace
from training.build.pipeline import CorpusBuild
from training.build.recipe import CorpusRecipe, merged, read_recipe
from training.build.fitting import Examples


class Score(NamedTuple):
    """A figure that can be kept in the cache."""

    value: float
    resampled: Doubles

    @classmethod
    def of(cls, figure: Figure) -> Self:
        return cls(figure.value, figure.resampled)

    def minus(self, other: "Score") -> str:
        low, high = interval(self.resampled - other.resampled)
        return f"{self.value - other.value:+.1f} [{low:+.1f}, {high:+.1f}]"


def flags(about: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=about)
    parser.add_argument("--corpus", required=True, help="English text")
    parser.add_argument("--benchmarks", required=True, type=Path, help="the folder of the public benchmarks")
    parser.add_argument("--tokens", type=int, default=20_000_000, help="how much of the corpus to use")
    parser.add_argument("--cache", type=Path, default=DEFAULT_CACHE)
    parser.add_argument("--workers", type=int, default=1)
    return parser


@contextmanager
def stages(name: str, arguments: argparse.Namespace, **changes: object) -> Iterator[CorpusBuild]:
    """A built-in recipe's stages, with every scored phrase kept from the parser and the targets."""
    fields = merged(read_recipe(name), {"corpus": {"most_tokens": arguments.tokens}, **changes})
    files, scored = find_files([arguments.corpus]), list(dev_and_test_texts(arguments.benchmarks))
    with open_workspace(arguments.cache, arguments.workers) as workspace:
        yield CorpusBuild(CorpusRecipe.model_validate(fields), workspace, files, scored=scored)


def only(**examples: object) -> Examples:
    """Just the kinds of example that a step will ask for."""
    return cast(Examples, SimpleNamespace(**examples))


def beside(ours: float, published: float | None, digits: int = 1) -> str:
    return f"{ours:.{digits}f}" + (f" ({published:.{digits}f})" if published is not None else "")
