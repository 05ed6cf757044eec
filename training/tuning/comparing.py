"""Holding some pairs back, and what tuning did to them."""

from pathlib import Path
from random import Random

from phrasevec.arrays import cosines
from phrasevec.embedder import Embedder
from phrasevec.tables.rows import TableError
from phrasevec.text.tokeniser import tokenise
from training.evaluation.own_pairs import score_pairs
from training.evaluation.report import Estimate, Report, Result
from training.evaluation.served import encoder, in_vocabulary
from training.pairs import Pairs

FEWEST_HELD_OUT = 5


class TuningReport(Report):
    tuned_from: str
    composer: str
    trained_pairs: int
    held_out_pairs: int
    new_words: int
    general_cosine: float | None  # between the old and new vectors of lexicon phrases that tuning did not see

    def notes(self) -> list[str]:
        notes = [
            f"Tuned {self.composer} on {self.trained_pairs:,} pairs, with {self.held_out_pairs:,} held out; "
            f"new words: {self.new_words:,}."
        ]
        if self.general_cosine is not None:
            notes.append(f"General phrases have a mean cosine of {self.general_cosine:.3f} with their old vectors.")
        changes = [result.scores["change"] for result in self.results if result.name == self.composer]
        if changes and all(change.low <= 0 for change in changes):
            notes.append("The held-out pairs show no clear gain. Add more pairs, or keep the model that you had.")
        return notes


def split_pairs(pairs: Pairs, share: float, seed: int, path: Path) -> tuple[Pairs, Pairs]:
    """The pairs to train on, and those held out. Repeats of a pair, in either order or any case, stay together."""
    keys = [repr(sorted(map(tokenise, pair))) for pair in pairs.phrases]
    shuffled = sorted(set(keys))
    Random(seed).shuffle(shuffled)
    held = set(shuffled[: round(share * len(shuffled))])
    if len(shuffled) - len(held) < 2 or (share and len(held) < FEWEST_HELD_OUT):
        cause = f"{len(shuffled):,} different pairs are too few to train on 2 and hold out {FEWEST_HELD_OUT}"
        raise TableError(path, f"{cause}; add pairs, or change --held-out (0 trains on all)")

    def part(*, is_held: bool) -> Pairs:
        rows = [row for row, key in enumerate(keys) if (key in held) == is_held]
        ratings = pairs.ratings and [pairs.ratings[row] for row in rows]
        if ratings and len(set(ratings)) == 1:
            which = "held-out" if is_held else "training"
            raise TableError(path, f"all the {which} pairs have one rating; add others, or try another --seed")
        return Pairs([pairs.phrases[row] for row in rows], ratings)

    return part(is_held=False), part(is_held=True)


def compare(before: Embedder, after: Embedder, held_out: Pairs, whole_file: Pairs) -> list[Result]:
    """Every composer is scored, as all share the word rows."""
    results, is_known = [], in_vocabulary(after)
    for composer in before.composers if held_out.phrases else ():
        old, new = (score_pairs(encoder(embedder, composer), held_out, whole_file) for embedder in (before, after))
        for measure in old:
            was, now = old[measure], new[measure]
            result = Result.of(composer, measure, {"before": was, "after": now}, is_known)
            result.scores["change"] = Estimate.around(now.value - was.value, now.resampled - was.resampled)
            results.append(result)
    return results


def mean_cosine(before: Embedder, after: Embedder, composer: str, texts: list[str]) -> float | None:
    if not texts:
        return None
    return round(float(cosines(encoder(before, composer)(texts), encoder(after, composer)(texts)).mean()), 4)
