"""A dev set for the thesis's three phrase types, since Mitchell and Lapata's ratings have no dev split.

Its pairs are PPDB's bigram paraphrases, as lemmas. Like most of the rated pairs, the two phrases share no word.
"""

import random
from pathlib import Path

from training.build.corpus_stages import CorpusStages
from training.build.labelled import read_paraphrases
from training.build.recipe import ParaphraseFiles
from training.corpus.held_out import HeldOut

TYPES = {"AN": "jn", "NN": "nn", "VO": "vn"}
PAIRS = 1000


def dev_pairs(folder: Path, text: CorpusStages) -> dict[str, list[tuple[str, str]]]:
    """No phrase is used twice, and none is an inflection of a phrase in any benchmark."""
    census = text.census
    common = set(census.commonest(census.lemmas(census.classes.phrasal), text.recipe.counting.words))

    def lemmas(words: list[str]) -> tuple[str, ...]:
        return tuple(census.usual_lemmas.get(word, word) for word in words)

    scored, used, chosen = HeldOut(map(lemmas, text.scored_words)), set(), {name: [] for name in TYPES}
    for name, suffix in TYPES.items():
        pairs = list(read_paraphrases(ParaphraseFiles(files=[f"bigram_train.{suffix}.txt"]), folder))
        random.Random(0).shuffle(pairs)
        for left, right in ((lemmas(a.split()), lemmas(b.split())) for a, b in pairs):
            is_new = used.isdisjoint([left, right]) and left not in scored and right not in scored
            if is_new and len(common.intersection(left + right)) == 4 and len(chosen[name]) < PAIRS:
                used.update([left, right])
                chosen[name].append((" ".join(left), " ".join(right)))
    return chosen
