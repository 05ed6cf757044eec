"""The public benchmarks, read in their published formats from one folder."""

import csv
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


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


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def mitchell_lapata(folder: Path, kind: str) -> list[RatedPair]:
    order = -1 if kind == "verbobjects" else 1  # the file puts the object before its verb
    rows = (line.split() for line in _lines(folder / "ml2010/mitchell_data.txt")[1:])
    return [
        RatedPair(" ".join(row[3:5][::order]), " ".join(row[5:7][::order]), float(row[7]), row[0])
        for row in rows
        if row[1] == kind
    ]


def bird(folder: Path) -> list[RatedPair]:
    rows = (line.split("\t") for line in _lines(folder / "bird/BiRD.txt")[1:])
    return [RatedPair(row[1], row[2], float(row[6])) for row in rows]


def kartsaklis_sadrzadeh(folder: Path) -> list[RatedPair]:
    rows = (line.split() for line in _lines(folder / "ks2014/svo_diff_emnlp2013_turk.txt")[1:])
    return [RatedPair(" ".join(row[1:4]), " ".join(row[4:7]), float(row[7]), row[0]) for row in rows]


def rated_ppdb(folder: Path, split: str) -> list[RatedPair]:
    rows = (line.split("|||") for line in _lines(folder / f"annotated-ppdb/ppdb_{split}.txt"))
    return [RatedPair(left, right, float(rating)) for left, right, rating in rows]


def read_questions(path: Path, record_lines: int) -> list[Question]:
    """Yu and Dredze's layout: two `word TAB tag` lines, then the rest of the record."""
    rows = [line.split("\t") for line in _lines(path)]
    records = (rows[start : start + record_lines] for start in range(0, len(rows), record_lines))
    return [
        Question(f"{first[0]} {second[0]}", (first[1], second[1]), [row[0] for row in rest])
        for first, second, *rest in records
    ]


def ppdb_bigrams(folder: Path, split: str) -> list[Question]:
    return read_questions(folder / f"ppdb-bigram/ppdb.xxl.b2u.{split}", 3)


def turney(folder: Path, split: str) -> list[Question]:
    return read_questions(folder / f"turney2012/jair.{split}", 9)


def semeval(folder: Path, split: str) -> list[Question]:
    return read_questions(folder / f"semeval2013/en.{split}Set", 4)


def _column(path: Path, name: str) -> list[str]:
    return [row[name] for row in csv.DictReader(_lines(path))]


def dev_and_test_texts(folder: Path) -> Iterator[str]:
    """Every text that is scored. Turney's and SemEval's train splits serve as dev sets."""
    pairs = bird(folder) + kartsaklis_sadrzadeh(folder) + rated_ppdb(folder, "dev") + rated_ppdb(folder, "test")
    for kind in ("adjectivenouns", "compoundnouns", "verbobjects"):
        pairs += mitchell_lapata(folder, kind)
    for pair in pairs:
        yield from (pair.left, pair.right)
    questions = ppdb_bigrams(folder, "dev") + ppdb_bigrams(folder, "test")
    for split in ("train", "test"):
        questions += turney(folder, split) + semeval(folder, split)
    for question in questions:
        yield from (question.phrase, *question.lines)
    yield from _column(folder / "job-titles/titles.csv", "vacancyTitle")
    for task in sorted((folder / "autofj").iterdir()):
        yield from _column(task / "left.csv", "title") + _column(task / "right.csv", "title")
