"""FCT's three tasks: the examples that each trains on, and the figures that it reports."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from training.evaluation import benchmarks as read
from training.evaluation import tasks
from training.evaluation.benchmarks import Question
from training.evaluation.figures import Figure
from training.evaluation.scoring import Split
from training.build.recipe import ObjectiveName
from training.build.labelled import Labelled


class Task(NamedTuple):
    objective: ObjectiveName
    training: Sequence[Question]
    scored: Sequence[Question]
    candidates: list[str]

    def labelled(self) -> Labelled:
        if self.objective == "ranking":
            return Labelled(ranking=tasks.answered(self.training))
        if self.objective == "binary":
            return Labelled(binary=[(q.phrase, q.lines[0], float(q.lines[1])) for q in self.training])
        return Labelled(choice=[_ten_choices(question) for question in self.training])

    def figures(self, encode: tasks.Encode) -> dict[str, Figure]:
        if self.objective == "binary":
            return {"SemEval": tasks.binary_choice(encode, self.scored, self.training)}
        answers = tasks.answered(self.scored)
        ranked = tasks.reciprocal_rank(encode, answers, self.candidates)
        if self.objective == "ranking":
            seen = {question.phrase for question in self.training}
            unseen = [pair for pair in answers if pair[0] not in seen]
            return {"PPDB": ranked, "PPDB, new phrases": tasks.reciprocal_rank(encode, unseen, self.candidates)}
        return {
            "Turney-5": tasks.multiple_choice(encode, self.scored),
            "Turney-10": tasks.multiple_choice(encode, self.scored, with_reversal=True),
            "Turney MRR": ranked,
        }


def read_tasks(folder: Path, split: Split) -> list[Task]:
    """SemEval and Turney have no dev split, so the last third of the train split stands in for one."""
    words = read.frequent_words(folder)

    def task(objective: ObjectiveName, training: list[Question], test: list[Question]) -> Task:
        cut = 2 * len(training) // 3
        return Task(objective, *((training, test) if split == "test" else (training[:cut], training[cut:])), words)

    return [
        Task("ranking", read.ppdb_bigrams(folder, "train"), read.ppdb_bigrams(folder, split), words),
        task("binary", read.semeval(folder, "train"), read.semeval(folder, "test")),
        task("choice", read.turney(folder, "train"), read.turney(folder, "test")),
    ]


def _ten_choices(question: Question) -> list[tuple[str, str]]:
    phrases = question.phrase, " ".join(reversed(question.phrase.split()))
    return [(phrase, word) for phrase in phrases for word in (question.lines[0], *question.lines[3:])]
