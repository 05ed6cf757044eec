"""Examples that people have labelled: paraphrases, rated pairs and multiple-choice questions."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, Ints
from phrasevec.errors import UserError, excerpt
from phrasevec.model.manifest import Description
from phrasevec.progress import say
from phrasevec.reader import MAX_TOKENS
from phrasevec.tables.cells import positions
from phrasevec.tables.pairs import ASIDES
from phrasevec.tables.rows import Dialect, TableError
from phrasevec.tables.table import read_table
from phrasevec.text.forest import Forest
from phrasevec.text.parser import Parser
from phrasevec.text.vocabulary import Vocabulary
from training.corpus.held_out import HeldOut
from training.evaluation.served import words_of
from training.pairs import read_pairs
from training.parser.fitting import parse_all
from training.recipes.recipe import ObjectiveName

Pair = tuple[str, str]

RIVAL_WORDS = 10_000


class Labelled(NamedTuple):
    """The fields are named for the objectives that take them."""

    ranking: Sequence[Pair] = ()
    binary: Sequence[tuple[str, str, float]] = ()  # from 0 to 1
    choice: Sequence[Sequence[Pair]] = ()  # the right pair first

    @property
    def objectives(self) -> set[ObjectiveName]:
        names: tuple[ObjectiveName, ...] = ("ranking", "binary", "choice")
        return {name for name, examples in zip(names, self, strict=True) if examples}


class Tasks(NamedTuple):
    """The same examples, as rows of `phrases`."""

    phrases: Forest
    rivals: Ints
    paraphrases: Ints
    rated: Ints
    labels: Floats
    questions: Ints


def read_labelled(
    pair_files: Sequence[Path], columns: Sequence[str], choice_files: Sequence[Path], dialect: Dialect
) -> Labelled:
    ranking, binary = [], []
    for phrases, ratings in (read_pairs(path, columns, dialect) for path in pair_files):
        if ratings:
            low, high = min(ratings), max(ratings)
            binary += [(*pair, (rating - low) / (high - low)) for pair, rating in zip(phrases, ratings, strict=True)]
        else:
            ranking += phrases
    return Labelled(ranking, binary, [question for path in choice_files for question in _read_choices(path, dialect)])


def _read_choices(path: Path, dialect: Dialect) -> list[list[Pair]]:
    """A header, then rows of a phrase, its answer and the wrong choices."""
    table = read_table(path, dialect._replace(has_header=True), ["phrase", "answer"])
    if not table.sample or [name.lower() for name in table.columns[:2]] != ["phrase", "answer"]:
        raise TableError(path, "expected a header that starts with phrase and answer, and questions below it")
    asides = positions(table.columns, ASIDES)
    questions = []
    for line, cells in table.rows:
        phrase, *choices = (cell for column, cell in enumerate(cells) if column not in asides)
        if not (phrase and any(choices[:1]) and any(choices[1:])):
            raise TableError(path, "expected a phrase, its answer and at least one wrong choice", line)
        questions.append([(phrase, choice) for choice in choices if choice])
    first = ", ".join(excerpt(choice) for _, choice in questions[0])
    say(f"{path}: {len(questions):,} questions; the first has the choices {first}")
    return questions


def parse_tasks(
    labelled: Labelled, parser: bytes, vocabulary: Vocabulary, description: Description, held_out: HeldOut
) -> Tasks:
    """Parsed by the model's own parser, as they will be in service. A word with no row cannot be trained on."""
    rivals = [(word,) for word in vocabulary.words[:RIVAL_WORDS]]
    rows: dict[tuple[str, ...], int] = {words: row for row, words in enumerate(rivals)}

    def usable(words: tuple[str, ...]) -> bool:
        return 0 < len(words) <= MAX_TOKENS and all(word in vocabulary for word in words) and words not in held_out

    def find(*texts: str) -> list[int]:
        """The rows of both texts, or of neither."""
        left, right = sides = [tuple(words_of(text, description)) for text in texts]
        return (
            [rows.setdefault(words, len(rows)) for words in sides] if left != right and all(map(usable, sides)) else []
        )

    paraphrases = [found for pair in labelled.ranking if (found := find(*pair))]
    rated = [(found, label) for left, right, label in labelled.binary if (found := find(left, right))]
    asked = ([find(*pair) for pair in question] for question in labelled.choice)
    questions = [list(filter(None, pairs)) for pairs in asked if pairs[0] and any(pairs[1:])]
    sizes = len(paraphrases), len(rated), len(questions)
    for name, given, kept in zip(labelled._fields, labelled, sizes, strict=True):
        if given and not kept:
            raise UserError(f"each of the {len(given):,} {name} examples has a word with no vector, or is also scored")
        if given:
            say(f"{name}: {kept:,} of {len(given):,} examples have a vector for every word and are not scored")
    width = max(map(len, questions), default=0)
    return Tasks(
        phrases=parse_all(Parser(parser, vocabulary), vocabulary, list(rows)),
        rivals=np.arange(len(rivals)),
        paraphrases=np.array(paraphrases, np.int64),
        rated=np.array([pair for pair, _ in rated], np.int64),
        labels=np.array([label for _, label in rated], np.float32),
        questions=np.array([pairs + [[-1, -1]] * (width - len(pairs)) for pairs in questions], np.int64),
    )
