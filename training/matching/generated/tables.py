"""Generated lists with their true duplicates."""

import random

from phrasevec.matching.word_lists import FILLERS, LEGAL_FORMS
from training.matching.generated.clerk import Clerk
from training.matching.generated.shapes import TEXT_SHAPES, Shape
from training.matching.generated.world import Sources, World
from training.matching.lists import Entry

_SHORT = 12  # rows


def table_rows(shape: Shape, size: int, sources: Sources, rng: random.Random) -> list[Entry]:
    """People try short lists in which most rows are repeats or look-alikes. A long list may have few of either."""
    clerk = Clerk(shape, sources, rng)
    if size == 2:
        repeated, alike, most = float(rng.random() < 0.6), 1.0, 1
    elif size < _SHORT:
        repeated, alike, most = rng.choice([0.3, 0.8]), rng.choice([0.5, 1]), rng.choice([1, 3])
    else:
        repeated, alike = rng.choice([0.02, 0.1, 0.3, 0.8]), rng.choice([0.02, 0.1, 0.3, 0.6])
        most = rng.choice([1, 1, 2, 5])
    return _written(clerk, size, repeated, alike, most, rng)


def long_rows(shape: Shape, size: int, sources: Sources, rng: random.Random) -> list[Entry]:
    """Make a list that is long enough to show whether it has look-alikes. If it has none, little agreement will do."""
    repeated, alike = rng.choice([0.03, 0.1, 0.3, 0.3, 0.8]), rng.choice([0, 0, 0, 0.01, 0.03, 0.1, 0.3])
    return _written(Clerk(shape, sources, rng), size, repeated, alike, rng.choice([1, 2, 3]), rng)


def nearly_clean_rows(shape: Shape, size: int, sources: Sources, rng: random.Random) -> list[Entry]:
    """Make a list with only a few duplicates and look-alikes, which therefore says little about either."""
    repeated, alike = rng.choice([1, 2, 3, 6]) / size, rng.choice([0, 1, 2]) / size
    return _written(Clerk(shape, sources, rng), size, repeated, alike, 1, rng)


def large_group_rows(size: int, sources: Sources, rng: random.Random) -> list[Entry]:
    """Make a list in which a thing or two recur many times, so that one word has many misspellings."""
    return _written(Clerk(rng.choice(TEXT_SHAPES), sources, rng), size, 0.06, 0.1, 40, rng)


def _written(clerk: Clerk, size: int, repeated: float, alike: float, most: int, rng: random.Random) -> list[Entry]:
    """Those shares of the things have up to `most` duplicates, and come with their look-alikes."""
    strangers, rows = clerk.things(5, 0), list[Entry]()
    for key, thing in enumerate(clerk.things(max(1, round(size / (1 + repeated * (1 + most) / 2))), alike)):
        copies = [clerk.written(thing, strangers) for _ in range(rng.randint(1, most) * (rng.random() < repeated))]
        rows += [Entry(fields, str(key)) for fields in (clerk.written(thing), *copies)]
    return clerk.fair(rows)


def mixed_rows(size: int, sources: Sources, rng: random.Random) -> list[Entry]:
    """Put a few short lists among many distinct rows of another kind. What is plain alone must stay plain there."""
    if rng.random() < 0.5:
        crowd = [" ".join(thing) for thing in Clerk(rng.choice(TEXT_SHAPES), sources, rng).things(size, 0)]
    else:  # a catalogue, whose rows are combinations of a few words
        words = World(sources, rng).words
        choices = [rng.choices(words, k=rng.choice([5, 10, 20])) for _ in range(3)]
        crowd = list(
            {frozenset(row): " ".join(row) for _ in range(size) for row in [list(map(rng.choice, choices))]}.values()
        )
    parts = [table_rows(rng.choice(TEXT_SHAPES), 2, sources, rng) for _ in range(rng.choice([2, 4, 8, 16, 24]))]
    # Two parts may name one thing by chance, and a reader would join them.
    rows, owners = list[Entry](), dict[frozenset[str], int]()
    for number, part in enumerate([*parts, *([Entry((text,), "")] for text in crowd)]):
        for (text, *_), key in part:
            named = frozenset(sources.splitter.words_of(text).spellings) - FILLERS - LEGAL_FORMS
            if owners.setdefault(named, number) == number:
                rows.append(Entry((text,), f"{number} {key}"))
    return rows
