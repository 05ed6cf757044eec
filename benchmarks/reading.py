"""Whether two ways to write one thing score as one: `python -m benchmarks.reading`.

The cases in reading.tsv are model-written and model-labelled. They are never trained or tuned on.
"""

from collections import defaultdict
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.markdown import print_table
from phrasevec.embedder import Embedder
from training.evaluation.similarity import Encode, VectorSimilarity

CASES = Path(__file__).with_suffix(".tsv")
SAME = 0.9


def main(
    model: Annotated[list[Path] | None, typer.Option(help="Model folders, in place of the English model.")] = None,
    cases: Path = CASES,
) -> None:
    embedders = [Embedder.load(folder) for folder in model or [None]]
    columns = [f"{one.model_id}: {what}" for one in embedders for what in ("above the other", f"and at least {SAME}")]
    rows = (
        [kind, str(len(triples)), *(f"{share:.0f}" for one in embedders for share in shares(one.embed, triples))]
        for kind, triples in read_cases(cases).items()
    )
    print_table(["Kind", "Cases", *columns], rows)


def read_cases(path: Path) -> dict[str, list[list[str]]]:
    """By kind: a text, another with its meaning, and a look-alike."""
    cases = defaultdict(list)
    for line in path.read_text("utf-8").splitlines()[1:]:
        kind, *texts = line.split("\t")
        cases[kind].append(texts)
    return cases


def scores(encode: Encode, triples: list[list[str]]) -> list[np.ndarray]:
    return [VectorSimilarity(encode).pairs([(texts[0], texts[other]) for texts in triples]) for other in (1, 2)]


def shares(encode: Encode, triples: list[list[str]]) -> tuple[float, float]:
    same, other = scores(encode, triples)
    return 100 * np.mean(same > other), 100 * np.mean((same > other) & (same >= SAME))


if __name__ == "__main__":
    typer.run(main)
