"""phrasevec-train evaluate"""

from pathlib import Path
from typing import Annotated

from typer import Option

from phrasevec.commands import option_groups
from phrasevec.errors import UserError
from phrasevec.tables.options import file_options
from phrasevec.tables.rows import Dialect
from training.cli.options import AsJson, Columns, ModelFolder, Only, Split, SplitName, listed


@option_groups(dialect=file_options)
def evaluate(
    model: ModelFolder = None,
    benchmarks: Annotated[Path | None, Option(help="A folder of public benchmarks, as published.")] = None,
    split: Split = SplitName.TEST,
    only: Only = None,
    pairs: Annotated[Path | None, Option(help="Your own rated or paraphrase pairs, as a table.")] = None,
    columns: Columns = "",
    composer: Annotated[list[str] | None, Option(show_default="all", help="Composers, such as fct,add.")] = None,
    against: Annotated[
        Path | None, Option(help="A second model folder. Adds the difference, with a paired interval.")
    ] = None,
    dot_product: Annotated[bool, Option("--dot-product", help="Score by dot product, not by cosine.")] = False,
    published_parses: Annotated[
        bool, Option("--published-parses", help="Use the tags and relations in the benchmark files, not the parser's.")
    ] = False,
    as_json: AsJson = False,
    *,
    dialect: Dialect,
) -> None:
    """Score a model on the public benchmarks, or on your own pairs; or compare two."""
    from phrasevec.embedder import Embedder
    from training.evaluation.evaluating import Evaluation
    from training.evaluation.published_parses import read_published_parses
    from training.evaluation.report import Report
    from training.evaluation.served import Scoring
    from training.pairs import read_pairs

    if bool(benchmarks) == bool(pairs):
        raise UserError("give either --benchmarks FOLDER or --pairs FILE")
    if (pairs and (only or published_parses)) or (benchmarks and columns):
        raise UserError("--only and --published-parses go with --benchmarks, and --columns with --pairs")
    own = read_pairs(pairs, listed(columns), dialect) if pairs else None
    embedder = Embedder.load(model)
    scoring = Scoring(not dot_product, read_published_parses(benchmarks) if benchmarks and published_parses else {})
    names, other = listed(*composer or ()), Embedder.load(against) if against else None
    if other is None:
        evaluation = Evaluation(
            embedder, {embedder.choose(name): scoring.served(embedder, name) for name in names or embedder.composers}
        )
    elif len(names) > 2:
        raise UserError("with --against, --composer names one composer for both models, or one for each")
    else:
        first, second = (names * 2)[:2] or (None, None)
        systems = {
            "model": scoring.served(embedder, embedder.choose(first)),
            "against": scoring.served(other, other.choose(second)),
        }
        evaluation = Evaluation(embedder, systems, ("difference", "model", "against"))
    report: Report
    if benchmarks:
        report = evaluation.on_benchmarks(benchmarks, split.value, listed(*only or ()))
    elif pairs and own:
        report = Report(model=embedder.model_id, results=evaluation.on_pairs(pairs.name, own))
    report.against = other.model_id if other else None
    report.show(as_json=as_json)
