"""Tokeniser 2, with the shipped model's tables."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasevec.text.phrase import Phrase
from phrasevec.text.tokeniser import is_blank, normalise

PIECES = [
    *"aixl015.,-#\"' /½éł$\u0301",
    "ml",
    " in ",
    "st",
    "one ",
    " the ",
    "hr ",
    "data ",
    "base",
    "teh",
    "piece of cake",
]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join) | st.text(min_size=1)
phrases = texts.filter(lambda text: not is_blank(text))


@pytest.mark.parametrize(
    ("same", "other"),
    [
        (["coke 500 ml", "coke 500ml", "Coke 0.5 L", "coke 50cl", "coke 500 millilitres"], "coke 330 ml"),
        (["rice 1.5kg", "rice 1,5 kg", "rice 1,500 g", "rice 1500 grams"], "rice 15 kg"),
        (['27" monitor', "27-inch monitor", "27in monitor", "27 in. monitor"], "24 inch monitor"),
        (["24 hr pharmacy", "24-hour pharmacy"], "24 human resources pharmacy"),
        (["Sony STRDE197", "Sony STR-DE197", "sony strde-197", "Sony STR-DE-197"], "Sony STRDE198"),
        (["Radeon RX580", "Radeon RX 580", "Radeon RX-580"], "Radeon RX 570"),
        (["Core i7-8700K", "Core i7 8700K"], "Core i5-8700K"),
        (["mp3 player", "MP-3 player"], "mp4 player"),
        (["ps4 games", "PS-4 games", "ps 4 games"], "ps3 games"),
        (["I.B.M.", "IBM", "I.B.M", "I. B. M.", "I B M"], "ICM"),
        (["J.K. Rowling", "J. K. Rowling", "JK Rowling", "J K Rowling"], "J.R. Rowling"),
        (["J.R. Smith", "J. R. Smith", "J R Smith"], "Junior Smith"),
        (["H.R. manager", "H R manager", "HR manager", "human resources manager"], "PR manager"),
        (["V.I.P. lounge", "V I P lounge", "VIP lounge"], "airport lounge"),
        (["1½ cups", "1 1/2 cups"], "11/2 cups"),
        (["12 Main St Apt 4", "12 Main Street Apartment 4"], "12 Main Saint Apartment 4"),
        (["sr mgr", "senior manager", "Sr. Mgr."], "jr mgr"),
        (["12 Main St.", "12 Main Street"], "12 Main Saint"),
        (["St. Louis", "Saint Louis"], "Street Louis"),
        (["data base", "database", "data-base"], "army base"),
        (["ice cream", "icecream", "ice-cream"], "cream ice"),
        (["softwareengineer", "software engineer"], "software engine"),
        (["World War II", "World War 2", "World War Two"], "World War I"),
        (["World War I veteran", "World War 1 veteran"], "World War II veteran"),
        (["Analyst I", "Analyst 1"], "Analyst II"),
        (["Henry VIII", "Henry the Eighth", "Henry 8"], "Henry VII"),
        (["twenty-first century", "21st century"], "20th century"),
        (["Łódź", "Lodz", "ŁÓDŹ"], "Warsaw"),
        (["Müller", "Mueller", "Muller"], "Miller"),
        (["İzmir", "Izmir"], "Izmit"),
        (["project managment", "project management"], "project"),
        (["teh buisness will recieve it", "the business will receive it"], "the business will send it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_ways_to_write_one_thing_are_read_alike(model, same, other):
    *alike, unlike = model.similarity(same[:1], [*same[1:], other])[0]
    assert alike == pytest.approx([1] * len(alike), abs=1e-5)
    assert unlike < 0.98


@pytest.mark.parametrize(
    "text",
    [
        *("so do i", "i agree", "no one", "one of them", "the first", "xi jinping", "roe v wade", "a part"),
        *("may be", "cap size", "remote control led", '" apollo 13 "', "born 1990 in paris", "c++", "a3f9c2e1b7d4"),
        *("a round table", "a lone wolf", "head ct", "denver , co", "president xi", "bp plc", "fx trader"),
        *("12 mp 3 pack", "12 v 8 amp"),
        *("- 5", "3.10", "007", "東京", "москва", "..."),
    ],
)
def test_look_alikes_are_left_as_they_are(model, text):
    assert " ".join(token["text"] for token in model.explain(text)) == text


def test_a_term_is_one_token_in_any_of_its_forms(model):
    for text in ("spill the beans", "She spilled the beans!"):
        assert "spill the beans" in [token["text"] for token in model.explain(text)]
    figurative, literal = model.similarity(["spill the beans"], ["reveal a secret", "tip over some legumes"])[0]
    assert figurative > literal


def test_a_hot_dog_is_food(model):
    food, animal = model.similarity(["hot dog"], ["sausage", "warm puppy"])[0]
    assert food > animal + 0.05


@given(phrases)
def test_any_text_is_read_as_words_that_can_be_sent_back(embedder, text):
    (words,) = embedder.tokenise([text])
    assert words
    assert words == list(map(normalise, words))
    np.testing.assert_allclose(embedder.embed([Phrase(words)]), embedder.embed([text]), atol=1e-5)


@given(st.lists(phrases, min_size=2, max_size=6))
def test_a_phrase_is_read_the_same_beside_any_others(embedder, listed):
    batch, alone = embedder.batch(listed), [embedder.batch([text]) for text in listed]
    assert list(batch) == [phrase for one in alone for phrase in one]
    assert batch.ids.tolist() == embedder.vocabulary.ids(batch.words).tolist()
    assert embedder.notes(batch) == [embedder.notes(one)[0] for one in alone]
    assert embedder.notes(batch[1:]) == embedder.notes(batch)[1:]
