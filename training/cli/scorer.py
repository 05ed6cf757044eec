"""phrasevec-train scorer"""

from pathlib import Path
from typing import Annotated

from typer import Option

from training.cli import options


def scorer(
    lists: Annotated[Path, Option(help="A folder of labelled lists, each a queries.csv and a reference.csv.")],
    out: Annotated[Path, Option(help="The scorer's folder.")],
    phrases: Annotated[
        list[Path] | None, Option(help="Unlabelled phrases, one a line, to make more lists from. Repeatable.")
    ] = None,
    folds: Annotated[int, Option(min=0, help="For the held-out figures; 0 skips them.")] = 2,
    model: options.ModelFolder = None,
) -> None:
    """Fit the scorer that gives matches their confidence."""
    from threadpoolctl import threadpool_limits

    from phrasevec.model.folder import default_folder, read_model
    from training.matching.lists import read_phrases, read_tasks
    from training.matching.run import build_scorer

    tasks, phrase_lists = read_tasks(lists), {path.stem: read_phrases(path) for path in phrases or ()}
    with threadpool_limits(1):  # the matrices are too small to share out
        build_scorer(read_model(model or default_folder()), tasks, phrase_lists, out, folds)
