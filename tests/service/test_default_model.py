"""What users try first, on the shipped model."""

import re

import numpy as np
import pytest

from phrasevec.model.folder import default_folder
from training.words.offensive import is_offensive

JOBS = [
    *("software engineer", "civil engineer", "software tester", "sales manager", "hardware engineer"),
    *("registered nurse", "project manager", "truck driver", "financial analyst", "graphic designer"),
]


def score(server, left, right, composer=None):
    return server.post("/similarity", pairs=[[left, right]], composer=composer)["scores"][0]


def best(server, query, candidates):
    return server.post("/nearest", queries=[query], candidates=candidates, k=1)["results"][0]["neighbors"][0]["text"]


@pytest.mark.parametrize("composer", [None, "dependency", "fct"])
def test_a_paraphrase_is_nearer_than_an_unrelated_phrase(server, composer):
    near, far = (score(server, "vast amount", other, composer) for other in ("large quantity", "tax credit"))
    assert near > far + 0.2


@pytest.mark.parametrize("composer", [None, "dependency"])
def test_who_does_what_counts(server, composer):
    assert score(server, "dog bites man", "man bites dog", composer) < 0.99


@pytest.mark.parametrize("form", ["flights from {} to {}", "cheap train tickets from {} to {} tomorrow"])
def test_direction_counts_in_a_long_phrase(server, form):
    assert score(server, form.format("London", "Paris"), form.format("Paris", "London")) < 0.98


def test_order_counts(server):
    assert score(server, "house boat", "boat house") < 0.9
    assert score(server, "race horse", "horse race") < 0.9


def test_function_words_count_little(server):
    assert score(server, "the tax credit", "tax credit") >= 0.9


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("sofware enginer", "software engineer"),
        ("registred nurce", "registered nurse"),
        ("projcet manger", "project manager"),
        ("finacial analist", "financial analyst"),
    ],
)
def test_a_typo_stays_close(server, typed, meant):
    assert best(server, typed, JOBS) == meant


@pytest.mark.parametrize(
    ("typed", "meant", "commoner"),
    [
        *(("enginer", "engineer", "engine"), ("drivr", "driver", "river"), ("plumbr", "plumber", "lumber")),
        *(("laywer", "lawyer", "player"), ("weldr", "welder", "elder"), ("teachar", "teacher", "teach")),
    ],
)
def test_a_typo_is_read_as_the_likeliest_word_one_slip_away(server, typed, meant, commoner):
    assert best(server, typed, [commoner, meant]) == meant


def test_words_that_the_teachers_cannot_read_stay_apart(server, embedder):
    assert score(server, "👍", "🍕") < 0.9
    _, copies = np.unique(embedder.vocabulary.rows.codes[:, :24], axis=0, return_counts=True)
    assert copies.max() < 5


@pytest.mark.parametrize("pair", [("iphone 13", "iphone 14"), ("XJ-200", "XJ-900"), ("part 48213", "part 48214")])
def test_numbers_and_codes_stay_apart(server, pair):
    assert score(server, *pair) < 0.97
    assert [best(server, text.swapcase(), list(pair)) for text in pair] == list(pair)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Musee d'Orsay", "Musée d'Orsay"),
        ("Sao Paulo", "São Paulo"),
        ("Jean Paul Sartre", "Jean-Paul Sartre"),
        ("Mercury planet", "Mercury (planet)"),
        ("Boeing 747 400", "Boeing 747-400"),
        ("Zurich Airport", "Zürich Airport (ZRH)"),
    ],
)
def test_names_match_however_they_are_written(server, typed, meant):
    names = [
        *("Musée d'Orsay", "Musée du Louvre", "São Paulo", "San Pedro", "Jean-Paul Sartre", "Jean-Paul Belmondo"),
        *("Mercury (planet)", "Mercury (element)", "Boeing 747-400", "Boeing 737-800", "Zürich Airport (ZRH)"),
        "Geneva Airport (GVA)",
    ]
    assert best(server, typed, names) == meant


def test_the_lexicon_reads_well(embedder):
    assert sum(" " in entry for entry in embedder.lexicon) >= 20_000
    assert not [entry for entry in embedder.lexicon if re.search(r"[<>=|_&\[\]{}]|^\W|\bnbsp\b", entry)]
    assert not [entry for entry in embedder.lexicon if is_offensive(entry)]


def test_the_model_is_small():
    assert sum(file.stat().st_size for file in default_folder().iterdir()) <= 60_000_000
