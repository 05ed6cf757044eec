"""Seeded lists of any length whose answers are known, for timing."""

import random
import string
from collections import Counter
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import combinations
from typing import NamedTuple

from faker import Faker

from phrasevec.matching.records import Fields

PERSON = ("first_name", "surname", "born", "street", "city", "email")

# Not Italy, whose cities Faker keeps in a set: their order would change with each process.
_LOCALES = ["en_US", "en_GB", "en_IE", "de_DE", "es_ES", "fr_FR", "nl_NL"]
_POOL = 4000  # Faker is too slow to ask for every cell
_REPEATED_SHARE = 0.25


class Lists(NamedTuple):
    queries: list[str]
    reference: list[str]
    answers: list[int]  # each query's row
    is_clear: list[bool]  # whether that is the only row that its words could have come from


def lists_to_match(phrases: Sequence[str], queries: int, rows: int) -> Lists:
    """A row is one phrase's start and another's end. A query is a row with a slip, and perhaps a word less."""
    rng, words, distinct = random.Random(0), [phrase.split() for phrase in phrases], dict[str, None]()
    while len(distinct) < rows:
        distinct[" ".join(rng.choice(words)[:2] + rng.choice(words)[-2:])] = None
    reference, answers = list(distinct), rng.choices(range(rows), k=queries)
    sources = Counter(text for row in reference for text in {row, *_shortened(row)})

    def asked(row: str) -> tuple[str, bool]:
        text = rng.choice(shorter) if (shorter := _shortened(row)) and rng.random() < 0.3 else row
        return _slipped(text, rng), sources[text] == 1

    texts, is_clear = zip(*(asked(reference[row]) for row in answers), strict=True)
    return Lists(list(texts), reference, answers, list(is_clear))


def people(count: int) -> tuple[list[Fields], list[int]]:
    """Give rows with the columns of `PERSON`, and whose each is. A repeat has slips and blanks, and some have moved."""
    rng, fake = random.Random(0), Faker(_LOCALES)
    Faker.seed(0)
    firsts, lasts, streets, cities = (
        [getattr(fake, kind)() for _ in range(_POOL)] for kind in ("first_name", "last_name", "street_name", "city")
    )

    def person() -> Fields:
        first, last = rng.choice(firsts), rng.choice(lasts)
        born = date(1935, 1, 1) + timedelta(rng.randrange(25_000))
        mailbox = f"{first[: rng.choice([1, 20])]}{rng.choice(['', '.'])}{last}{rng.randrange(100)}".replace(" ", "")
        email = f"{mailbox.lower()}@example.{rng.choice(['com', 'org', 'net'])}"
        return first, last, str(born), f"{rng.randint(1, 300)} {rng.choice(streets)}", rng.choice(cities), email

    def repeated(row: Fields) -> Fields:
        cells = [*row[:3], *person()[3:5], row[5]] if rng.random() < 0.1 else row
        return tuple(rng.choices([cell, _slipped(cell, rng), ""], [7, 2, 1])[0] for cell in cells)

    persons = [person() for _ in range(count - round(_REPEATED_SHARE * count))]
    keys = [*range(len(persons)), *rng.choices(range(len(persons)), k=count - len(persons))]
    rows = [*persons, *(repeated(persons[key]) for key in keys[len(persons) :])]
    order = rng.sample(range(count), count)
    return [rows[i] for i in order], [keys[i] for i in order]


def _shortened(row: str) -> list[str]:
    words = row.split()
    return list(map(" ".join, combinations(words, len(words) - 1)))[::-1] if len(words) > 3 else []


def _slipped(text: str, rng: random.Random) -> str:
    """Drop, double or change one character, or swap two."""
    place = rng.randrange(len(text))
    before, own, after = text[:place], text[place], text[place + 1 :]
    other = rng.choice(string.digits if own.isdigit() else string.ascii_lowercase)
    return before + rng.choice([after, own * 2 + after, other + after, after[:1] + own + after[1:]]) or text
