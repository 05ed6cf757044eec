"""phrasevec-train build"""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from service.cores import usable_cores
from service.errors import UserError
from training.cli.options import AsJson, Columns, listed
from training.corpus.sources import find_files
from training.evaluation.benchmarks import dev_and_test_texts
from training.pairs import read_pairs
from training.pipeline.executors import open_workspace
from training.pipeline.publishing import check_destination, publish
from training.pipeline.workspace import Workspace
from training.recipes.build import CorpusBuild
from training.recipes.planning import plan
from training.recipes.recipe import CorpusRecipe, checked, merged, read_recipe
from training.recipes.results import Examiner
from training.recipes.supervision import read_labelled
from training.vectors.files import read_vectors

DEFAULT_CACHE = Path.home() / ".cache" / "phrasevec"

_learning = partial(Option, rich_help_panel="What to learn from", show_default=False)
_scoring = partial(Option, rich_help_panel="What to score every composer on", show_default=False)
_running = partial(Option, rich_help_panel="Where to work")


def build(
    recipe: Annotated[str, Option(metavar="thesis|fct|FILE", help="A built-in recipe, or a TOML file.")],
    out: Annotated[Path, Option(help="The model folder to write.")],
    corpus: Annotated[
        list[str] | None, _learning(metavar="PATH", help="Plain text or CoNLL-U: a file, folder or glob. Repeatable.")
    ] = None,
    vectors: Annotated[
        str | None, _learning(metavar="FILE", help="Your word vectors: word2vec, GloVe, fastText or a spaCy model.")
    ] = None,
    pairs: Annotated[
        list[Path] | None, _learning(help="Paraphrases or rated pairs, as CSV or TSV. Repeatable.")
    ] = None,
    choices: Annotated[
        list[Path] | None, _learning(help="Questions: a phrase, its answer, then wrong choices. Repeatable.")
    ] = None,
    spacy_model: Annotated[
        str | None, _learning(help="The spaCy model that parses plain text, if not en_core_web_sm.")
    ] = None,
    data: Annotated[Path | None, _learning(help="For a distil recipe: the folder that its paths start from.")] = None,
    test: Annotated[list[Path] | None, _scoring(help="Pairs of your own, kept out of training. Repeatable.")] = None,
    benchmarks: Annotated[Path | None, _scoring(help="A folder of the public benchmarks, kept out likewise.")] = None,
    columns: Columns = "",
    as_json: AsJson = False,
    cache: Annotated[Path, _running(help="Where finished stages are kept.")] = DEFAULT_CACHE,
    workers: Annotated[int, _running(min=1, help="Processes for work on the corpus.")] = usable_cores(),
    scheduler: Annotated[
        str | None, _running(metavar="ADDRESS", help="A Dask scheduler, whose workers take the corpus's shards.")
    ] = None,
) -> None:
    """Build a model that `phrasevec serve --model` serves. Run it again to go on after a stop."""
    fields = merged(read_recipe(recipe), {"corpus": {"spacy_model": spacy_model}} if spacy_model else {})
    check_destination(out)
    opening = partial(open_workspace, cache, workers, scheduler)
    if fields.get("method") == "distil":
        if corpus or vectors or pairs or choices or test or benchmarks:
            raise UserError(
                f"{recipe} is a distil recipe, which names its own files; give only their folder, as --data"
            )
        _distil(fields, recipe, data or Path(), opening, out)
        return
    settings = checked(CorpusRecipe, fields, recipe)
    if not corpus or data:
        raise UserError(f"the recipe {recipe} takes its text from --corpus" + ", not --data" * bool(data))

    # Every file but the corpus is read first, so that a fault in one costs no time.
    files = find_files(corpus)
    labelled = read_labelled(pairs or (), listed(columns), choices or ())
    tests = {str(path): read_pairs(path, listed(columns)) for path in test or ()}
    scored = [text for file in tests.values() for pair in file.phrases for text in pair]
    scored += dev_and_test_texts(benchmarks) if benchmarks else ()
    composers = plan(settings, labelled, scoring=bool(scored))
    table = read_vectors(vectors) if vectors else None
    with opening() as workspace:
        stages = CorpusBuild(settings, workspace, files, table, labelled, scored)
        model, students = stages.model(composers)
        publish(model, out)
        if scored:
            examiner = Examiner(model.vocabulary, model.parser, model.description)
            encoders = {name: examiner.encoder(student) for name, student in students.items()}
            if "targets" in settings.objectives:
                encoders.setdefault("corpus", examiner.corpus_encoder(stages.observed.value))
            examiner.report(encoders, tests, benchmarks).show(as_json=as_json)


def _distil(
    fields: dict[str, Any], name: str, data: Path, opening: Callable[[], AbstractContextManager[Workspace]], out: Path
) -> None:
    try:
        from training.distil.build import DistilBuild
        from training.distil.recipe import DistilRecipe

        settings = checked(DistilRecipe, fields, name)
        with opening() as workspace:
            publish(DistilBuild(settings, data, workspace).model(), out)
    except ModuleNotFoundError as error:  # the teacher is imported only when a text is new to the cache
        raise UserError(f"{name} needs {error.name}; install phrasevec with its `teacher` extra") from None
