"""phrasevec-train build"""

import tomllib
from pathlib import Path
from typing import Annotated

from typer import Option

from service.cores import usable_cores
from training.distil.build import DistilBuild
from training.distil.recipe import DistilRecipe
from training.pipeline.executors import open_workspace
from training.pipeline.publishing import check_destination, publish

DEFAULT_CACHE = Path.home() / ".cache" / "phrasevec"


def build(
    recipe: Annotated[Path, Option(help="A recipe file.")],
    out: Annotated[Path, Option(help="The model folder to write.")],
    data: Annotated[Path, Option(help="The folder that the recipe's paths start from.")] = Path(),
    cache: Annotated[Path, Option(help="Where finished stages are kept.")] = DEFAULT_CACHE,
    workers: Annotated[int, Option(min=1, help="Processes for work on the corpus.")] = usable_cores(),
) -> None:
    """Build a model that `phrasevec serve --model` serves. Run it again to go on after a stop."""
    settings = DistilRecipe.model_validate(tomllib.loads(recipe.read_text()))
    check_destination(out)
    with open_workspace(cache, workers) as workspace:
        publish(DistilBuild(settings, data, workspace).model(), out)
