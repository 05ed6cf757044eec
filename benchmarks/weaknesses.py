"""How often a text scores higher with its paraphrase than with a look-alike: `python -m benchmarks.weaknesses`.

The questions in weaknesses.tsv are model-written and model-labelled. They are few, and are never trained or tuned on.
"""

from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.markdown import print_table
from phrasevec.embedder import Embedder
from training.evaluation.similarity import Encode, VectorSimilarity
from training.words.teachers.encoding import encode_shard


def main(peer: Annotated[list[str] | None, typer.Option(help="A sentence-transformers model.")] = None) -> None:
    questions = defaultdict(list)
    for line in Path(__file__).with_suffix(".tsv").read_text().splitlines()[1:]:
        kind, *texts = line.split("\t")
        questions[kind].append(texts)
    encoders: dict[str, Encode] = {"phrasevec": Embedder.load().embed}
    encoders |= {name: partial(encode_shard, model=name, precision="float32") for name in peer or ()}
    rows = ([name, *(right(encode, some) for some in questions.values())] for name, encode in encoders.items())
    print_table(["Model", *questions], rows)


def right(encode: Encode, questions: list[list[str]]) -> str:
    near, far = (VectorSimilarity(encode).pairs([(texts[0], texts[other]) for texts in questions]) for other in (1, 2))
    return f"{np.sum(near > far)} of {len(questions)}"


if __name__ == "__main__":
    typer.run(main)
