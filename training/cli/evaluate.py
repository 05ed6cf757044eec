"""phrasevec-train evaluate"""

from pathlib import Path
from typing import Annotated

from typer import Option

from phrasevec.commands import option_groups
from phrasevec.errors import UserError
from phrasevec.tables.options import file_options
from phrasevec.tables.rows import Dialect
from training.cli.options import AsJson, Columns, ModelFolder, Only, Split, listed


@option_groups(dialect=file_options)
def evaluate(
    model: ModelFolder = None,
    benchmarks: Annotated[Path | None, Option(help="A folder of public benchmarks, as published.")] = None,
    split: Split = "test",
    only: Only = None,
    pairs: Annotated[Path | None, Option(help="Your own rated or paraphrase pairs, as a table.")] = None,
    columns: Columns = "",
    composer: Annotated[list[str] | None, Option(show_default="all", help="Composers, such as fct,add.")] = None,
    as_json: AsJson = False,
    *,
    dialect: Dialect,
) -> None:
    """Score a model on the public benchmarks, or on your own pairs."""
    from phrasevec.embedder import Embedder
    from training.evaluation.evaluating import evaluate_benchmarks, evaluate_pairs
    from training.pairs import read_pairs

    if bool(benchmarks) == bool(pairs):
        raise UserError("give either --benchmarks FOLDER or --pairs FILE")
    if (pairs and only) or (benchmarks and columns):
        raise UserError("--only goes with --benchmarks, and --columns with --pairs")
    own = read_pairs(pairs, listed(columns), dialect) if pairs else None
    embedder = Embedder.load(model)
    composers = [embedder.choose(name) for name in listed(*composer or ()) or embedder.composers]
    if pairs and own:
        evaluate_pairs(embedder, composers, own, pairs.name).show(as_json=as_json)
    elif benchmarks:
        evaluate_benchmarks(embedder, composers, benchmarks, split, listed(*only or ())).show(as_json=as_json)
