"""From a model and a file of pairs to a tuned model folder and its report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from phrasevec.embedder import Embedder
from phrasevec.errors import UserError
from phrasevec.model.folder import read_model
from phrasevec.tables.rows import Dialect
from training.pairs import read_pairs
from training.pipeline.publishing import check_destination, publish
from training.tuning.comparing import TuningReport, compare, mean_cosine, split_pairs
from training.tuning.fitting import Tuning, fit_to_pairs

_MOST_WITNESSES = 2000


def tune_folder(
    source: Path,
    out: Path,
    path: Path,
    columns: Sequence[str],
    dialect: Dialect,
    composer: str | None,
    share: float,
    settings: Tuning,
) -> TuningReport:
    if source.resolve().is_relative_to(out.resolve()):
        raise UserError(f"--out would replace the model in {source}; choose a new folder")
    check_destination(out)
    pairs = read_pairs(path, columns, dialect)
    training, held_out = split_pairs(pairs, share, settings.seed, path)
    original = read_model(source)
    before = Embedder(original)
    composer = before.choose(composer)

    # Most general phrases hold the model in place. The rest show how well that worked.
    general = [text for text in original.lexicon if " " in text]
    Random(settings.seed).shuffle(general)
    count = min(len(general) // 5, _MOST_WITNESSES)
    witnesses, anchors = general[:count], general[count:]

    tuned = fit_to_pairs(original, composer, training, anchors, settings)
    name = f"{original.description.name.removesuffix('-tuned')}-tuned"
    publish(replace(tuned, description=tuned.description.model_copy(update={"name": name})), out)
    after = Embedder.load(out)
    return TuningReport(
        model=after.model_id,
        results=compare(before, after, held_out, pairs),
        tuned_from=before.model_id,
        composer=composer,
        trained_pairs=len(training.phrases),
        held_out_pairs=len(held_out.phrases),
        new_words=len(tuned.vocabulary.words) - len(original.vocabulary.words),
        general_cosine=mean_cosine(before, after, composer, witnesses),
    )
