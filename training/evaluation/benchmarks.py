"""The public benchmarks, read in their published formats from one folder."""

import csv
import math
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

from phrasevec.errors import UserError, excerpt
from training.corpus.sources import read_lines

T = TypeVar("T")

MITCHELL_LAPATA_KINDS = {"AN": "adjectivenouns", "NN": "compoundnouns", "VO": "verbobjects"}


class RatedPair(NamedTuple):
    left: str
    right: str
    rating: float
    rater: str = ""


class Question(NamedTuple):
    """A two-word phrase and the lines that follow it, the answer first."""

    phrase: str
    tags: tuple[str, ...]
    lines: list[str]

    def choices(self, *, with_reversal: bool) -> list[tuple[str, str]]:
        """Turney's five, the answer first and without the phrase's own words; then the same for the reversed phrase."""
        phrases = [self.phrase, " ".join(reversed(self.phrase.split()))][: 1 + with_reversal]
        return [(phrase, word) for phrase in phrases for word in (self.lines[0], *self.lines[3:])]


class Join(NamedTuple):
    """Names to be found in a reference list."""

    reference: list[str]
    queries: list[str]
    answers: list[int]  # rows of the reference


class MissingBenchmarkError(UserError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is missing")
        self.path = path


def mitchell_lapata(folder: Path, kind: str) -> list[RatedPair]:
    order = -1 if kind == "verbobjects" else 1  # the file puts the object before its verb

    def parse(line: str) -> tuple[str, RatedPair]:
        rater, its_kind, _, *words, rating = _fields(line, None, 8)
        left, right = " ".join(words[:2][::order]), " ".join(words[2:][::order])
        return its_kind, RatedPair(left, right, _number(rating), rater)

    path = folder / "ml2010/mitchell_data.txt"
    rows = _parse_lines(path, parse, header=True)
    return _some([pair for its_kind, pair in rows if its_kind == kind], path, f"{kind} rows")


def bird(folder: Path) -> list[RatedPair]:
    def parse(line: str) -> RatedPair:
        _, left, right, *_, rating, _ = _fields(line, "\t", 8)
        return RatedPair(left, right, _number(rating))

    return _parse_lines(folder / "bird/BiRD.txt", parse, header=True)


def kartsaklis_sadrzadeh(folder: Path) -> list[RatedPair]:
    def parse(line: str) -> RatedPair:
        rater, *words, rating = _fields(line, None, 8)
        return RatedPair(" ".join(words[:3]), " ".join(words[3:]), _number(rating), rater)

    return _parse_lines(folder / "ks2014/svo_diff_emnlp2013_turk.txt", parse, header=True)


def rated_ppdb(folder: Path, split: str) -> list[RatedPair]:
    return _plain_ratings(folder / f"annotated-ppdb/ppdb_{split}.txt", "|||")


def simlex(folder: Path) -> list[RatedPair]:
    return _plain_ratings(folder / "words/EN-SIMLEX-999.txt", "\t")


def men(folder: Path) -> list[RatedPair]:
    return _plain_ratings(folder / "words/EN-MEN-TR-3k.txt", "\t")


def read_questions(path: Path, record_lines: int) -> list[Question]:
    """Yu and Dredze's layout: two `word TAB tag` lines, then the rest of the record."""
    lines, questions = _numbered_lines(path), []
    for start in range(0, len(lines), record_lines):
        record = [line.split("\t") for _, line in lines[start : start + record_lines]]
        if len(record) < record_lines or len(record[0]) != 2 or len(record[1]) != 2:
            expected = f"a record of {record_lines} lines, of which the first two are a word, a tab and a tag"
            raise UserError(f"{path}, line {lines[start][0]}: expected {expected}")
        (first, first_tag), (second, second_tag), *rest = record
        questions.append(Question(f"{first} {second}", (first_tag, second_tag), [row[0] for row in rest]))
    return _some(questions, path)


def answered(questions: Sequence[Question]) -> list[tuple[str, str]]:
    return [(question.phrase, question.lines[0]) for question in questions]


def ppdb_bigrams(folder: Path, split: str) -> list[Question]:
    return read_questions(folder / f"ppdb-bigram/ppdb.xxl.b2u.{split}", 3)


def frequent_words(folder: Path) -> list[str]:
    """The candidates of MRR@10k."""
    return _parse_lines(folder / "ppdb-bigram/candidates-10k.txt", str)


def turney(folder: Path, split: str) -> list[Question]:
    return read_questions(folder / f"turney2012/jair.{split}", 9)


def semeval(folder: Path, split: str) -> list[Question]:
    return read_questions(folder / f"semeval2013/en.{split}Set", 4)


def job_titles(folder: Path) -> dict[str, set[str]]:
    """Each title's occupations. Many titles differ only in case or spaces."""
    occupations: dict[str, set[str]] = {}
    for title, occupation in _columns(folder / "job-titles/titles.csv", "vacancyTitle", "conceptUri"):
        occupations.setdefault(" ".join(title.lower().split()), set()).add(occupation)
    return occupations


def fuzzy_joins(folder: Path) -> list[Join]:
    joins = []
    for task in _join_tasks(folder):
        reference, truth = _columns(task / "left.csv", "id", "title"), _columns(task / "gt.csv", "id_l", "title_r")
        rows = {key: row for row, (key, _) in enumerate(reference)}
        if strays := [key for key, _ in truth if key not in rows]:
            raise UserError(f"{task / 'gt.csv'}: id_l {excerpt(strays[0])} is not in left.csv")
        joins.append(
            Join([title for _, title in reference], [title for _, title in truth], [rows[key] for key, _ in truth])
        )
    return joins


def dev_and_test_texts(folder: Path) -> Iterator[str]:
    """Every text that is scored. Turney's and SemEval's train splits serve as dev sets."""
    pairs = bird(folder) + kartsaklis_sadrzadeh(folder) + rated_ppdb(folder, "dev") + rated_ppdb(folder, "test")
    for kind in MITCHELL_LAPATA_KINDS.values():
        pairs += mitchell_lapata(folder, kind)
    for pair in pairs:
        yield from (pair.left, pair.right)
    questions = ppdb_bigrams(folder, "dev") + ppdb_bigrams(folder, "test")
    for split in ("train", "test"):
        questions += turney(folder, split) + semeval(folder, split)
    for question in questions:
        yield from (question.phrase, *question.lines)
    yield from job_titles(folder)
    for task in _join_tasks(folder):
        yield from (title for side in ("left", "right") for (title,) in _columns(task / f"{side}.csv", "title"))


def _join_tasks(folder: Path) -> list[Path]:
    if tasks := sorted(answers.parent for answers in folder.glob("autofj/*/gt.csv")):
        return tasks
    raise MissingBenchmarkError(folder / "autofj/*/gt.csv")


def _plain_ratings(path: Path, separator: str) -> list[RatedPair]:
    def parse(line: str) -> RatedPair:
        left, right, rating = _fields(line, separator, 3)
        return RatedPair(left, right, _number(rating))

    return _parse_lines(path, parse)


def _columns(path: Path, *names: str) -> list[list[str]]:
    table = csv.DictReader((line for _, line in _numbered_lines(path)), restval="")
    if missing := [name for name in names if name not in (table.fieldnames or ())]:
        raise UserError(f"{path} has no column {missing[0]}")
    return _some([[row[name] for name in names] for row in table], path)


def _parse_lines(path: Path, parse: Callable[[str], T], *, header: bool = False) -> list[T]:
    rows = []
    for number, line in _numbered_lines(path)[header:]:
        try:
            rows.append(parse(line))
        except ValueError as error:
            raise UserError(f"{path}, line {number}: {error}") from None
    return _some(rows, path)


def _numbered_lines(path: Path) -> list[tuple[int, str]]:
    if not path.is_file():
        raise MissingBenchmarkError(path)
    # A lone tab is kept: in Yu and Dredze's files it stands for a lost word.
    return [(number, line.strip(" \n")) for number, line in enumerate(read_lines(path), 1) if line.strip(" \n")]


def _fields(line: str, separator: str | None, count: int) -> list[str]:
    fields = line.split(separator)
    if len(fields) != count:
        between = repr(separator) if separator else "spaces"
        raise ValueError(f"expected {count} fields with {between} between them, found {len(fields)}")
    return fields


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{excerpt(text)} is not a rating")
    return number


def _some(rows: list[T], path: Path, what: str = "rows") -> list[T]:
    if not rows:
        raise UserError(f"{path} has no {what}")
    return rows
