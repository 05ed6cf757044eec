"""What the default model is trained on. Nothing that is scored gets in."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from training.corpus.held_out import HeldOut
from training.corpus.trees import Tree
from training.distil.joining import join_phrases
from training.distil.paraphrases import Pair, Words, read_ppdb, usable_pairs
from training.distil.phrase_choice import commonest, sample
from training.distil.recipe import DistilRecipe
from training.evaluation.benchmarks import ppdb_bigrams
from training.pipeline.survey import Survey

LONGEST_FRAGMENT = 8


class Curriculum(NamedTuple):
    taught: list[Words]  # phrases that get a target from the teachers
    joined: dict[Words, tuple[Words, Words]]  # phrases that get one from their two parts
    paraphrases: list[Pair]
    one_word: list[Pair]  # from PPDB: a phrase, and one word for it


def choose_curriculum(
    recipe: DistilRecipe, data: Path, words: Sequence[str], survey: Survey, fragments: Sequence[Tree], held_out: HeldOut
) -> Curriculum:
    known = set(words)

    def usable(phrase: Words) -> bool:
        return len(phrase) > 1 and known.issuperset(phrase) and phrase not in held_out

    def often_in(pairs: list[Pair], most: int) -> list[Words]:
        return commonest(Counter(phrase for pair in pairs for phrase in pair), most, usable)

    def in_vocabulary(pairs: list[Pair]) -> Iterator[Pair]:
        return (pair for pair in pairs if known.issuperset(pair[0] + pair[1]))

    wanted = recipe.phrases
    taught: list[Words] = []
    paraphrases: list[Pair] = []
    for source in recipe.paraphrases:
        pairs = usable_pairs((pair for file in source.files for pair in read_ppdb(data / file)), held_out)
        taught += often_in(pairs, source.taught)
        paraphrases += in_vocabulary(pairs)
    questions = ppdb_bigrams(data / recipe.benchmarks, "train")
    answered = usable_pairs(((question.phrase, question.lines[0]) for question in questions), held_out)
    taught += often_in(answered, wanted.one_word)

    mined = {kind: commonest(_of_kind(survey, kind), most, usable) for kind, most in wanted.mined.items()}
    taught += (phrase for phrases in mined.values() for phrase in phrases)
    taught += sample(
        (tree.words for tree in fragments if len(tree.words) <= LONGEST_FRAGMENT), wanted.fragments, usable
    )
    reversible = (phrase for kind in ("noun", "clause") for phrase in mined.get(kind, ()) if len(phrase) <= 3)
    taught += sample((phrase[::-1] for phrase in reversible), wanted.reversed, usable)
    one_word = [pair for pair in in_vocabulary(answered) if len(pair[1]) == 1]
    asked = dict.fromkeys(taught)
    joined = join_phrases(list(asked), words, wanted.joined)
    joined = {phrase: parts for phrase, parts in joined.items() if usable(phrase) and phrase not in asked}
    return Curriculum(list(asked), joined, paraphrases, one_word)


def _of_kind(survey: Survey, kind: str) -> Counter[Words]:
    return Counter({tuple(phrase.split()): count for (its, phrase), count in survey.phrases.items() if its == kind})
