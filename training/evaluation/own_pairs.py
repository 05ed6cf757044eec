"""Scoring a user's own pairs."""

from collections import defaultdict

from phrasevec.text.tokeniser import normalise
from training.evaluation import tasks
from training.evaluation.figures import Figure, mean
from training.evaluation.similarity import Similarity
from training.pairs import Pairs


def score_pairs(similarity: Similarity, pairs: Pairs, whole_file: Pairs) -> dict[str, Figure]:
    """Figures by measure. A paraphrase is sought among the second phrases of the whole file."""
    if pairs.ratings:
        rated = pairs.rated()
        return {
            "Spearman": tasks.correlation(similarity, rated),
            "Pearson": tasks.correlation(similarity, rated, linear=True),
        }
    asked, known = _normalised(pairs), _normalised(whole_file)
    alike: dict[str, set[str]] = defaultdict(set)
    for pair in known:
        for phrase in pair:
            alike[phrase].update(pair)
    ranks = tasks.answer_ranks(similarity, asked, [right for _, right in known], alike)
    return {"top 1": Figure(asked, mean(ranks == 1)), "MRR": Figure(asked, mean(1 / ranks))}


def _normalised(pairs: Pairs) -> list[tuple[str, str]]:
    return list(dict.fromkeys((normalise(left), normalise(right)) for left, right in pairs.phrases))
