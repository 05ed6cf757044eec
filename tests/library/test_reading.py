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
    "half ",
    " to ",
    "k",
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
        (["milk ½ gal", "milk 1/2 gallon", "milk half a gallon", "milk .5 gallons"], "milk 2 gal"),
        (['1-1/4" nails', "1 1/4 inch nails", "1¼in nails", "1.25-inch nails"], "1/4 inch nails"),
        (["two and a half cups", "2 1/2 cups", "2.50 cups"], "2 cups"),
        (["90 min massage", "1.5 hours massage", "ninety-minute massage", "1½h massage"], "90 hour massage"),
        (["aspirin 500-1000 mg", "aspirin 500mg to 1g", "aspirin 0.5 - 1 g"], "aspirin 500 mg"),
        (["tile 600x600mm", "tile 60 x 60 cm", "tile 60cm*60cm", "tile 0.6mx0.6m"], "tile 30 x 30 cm"),
        (["cola 6x330ml", "cola 33cl x 6", "cola 330 ml 6-pack", "cola 330ml pack of 6"], "cola 12 x 330 ml"),
        (["analyst £30-35k", "analyst £30,000 to £35,000", "analyst 30000-35000 GBP"], "analyst £50-55k"),
        (["picker $18/hr", "picker $18.00 per hour", "picker 18 dollars an hour"], "picker $28/hr"),
        (["seed round $2.5M", "seed round USD 2,500,000", "seed round 2.5 million dollars"], "seed round $2.50"),
        (["office 1,200 sq. ft.", "office 1200sqft", "office 1200 ft²"], "office 1200 sq m"),
        (["protein 10g", "protein 10 g", "protein ten grams"], "protein 20 g"),
        (["two dozen roses", "2 doz roses", "24 roses"], "a dozen roses"),
        (["Sony STRDE197", "Sony STR-DE197", "sony strde-197", "Sony STR-DE-197"], "Sony STRDE198"),
        (["Radeon RX580", "Radeon RX 580", "Radeon RX-580"], "Radeon RX 570"),
        (["Core i7-12700H", "Core i7 12700H"], "Core i5-12500H"),
        (["DDR4-3200MHz", "DDR4 3200MHz", "DDR4 3.2 GHz"], "DDR4-2400MHz"),
        (["oil 5W-30", "oil 5W30"], "oil 10W-40"),
        (["bar stool", "barstool", "bar-stool"], "bar code"),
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
        *("12 mp 3 pack", "12 v 8 amp", "capacitor 25 v", "66 km", "24 hours", "2 in 1", "50 's", "2.4 g / 5 g"),
        *("1500 w madison", "iphone 13 128 gb", "1990 to 1995", "24 / 7", "the first half", "60 cm h x 1.2 m"),
        *("4k hp monitor", "120 second avenue", "120 h street", "2023 m2", "10 x 10 yards"),
        *("red car", "new house", "rich man", "send me an update", "will be coming", "act or omission"),
        *("- 5", "3.10", "007", "東京", "москва", "..."),
    ],
)
def test_look_alikes_are_left_as_they_are(model, text):
    assert " ".join(token["text"] for token in model.explain(text)) == text


def test_an_ordinal_is_no_number_of_seconds(embedder):
    assert embedder.tokenise(["twenty-second floor", "twenty seconds"]) == [["22nd", "floor"], ["20", "seconds"]]


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("iPhone 15 $799", "iphone 15 $ 799"),
        ("Band 5 - £28k", "band 5 - £ 28000"),
        ("grew 5% to $10m", "grew 5 percent to $ 10 million"),
        ("$5-10m", "$ 5 million - 10 million"),
        ("2.5M USD", "$ 2.5 million"),
        ("£50 B&B", "£ 50 b and b"),
        ("24 K-Cups", "24 k cups"),
        ("pack of 6 B vitamins", "6 pack b vitamins"),
        ("pack of 2 1/2 inch bolts", "2 pack 0.5 inch bolts"),
        ("£400 a day", "£ 400 / day"),
        ("Xbox One X 1TB", "xbox 1 x 1 tb"),
        ("2020 G-Wagon", "2020 g wagon"),
        ("SPF 50 / 1.7oz", "spf 50 / 1.7 oz"),
        ("5/325mg", "5 mg / 325 mg"),
        ("60 km/hr", "60 kph"),
    ],
)
def test_a_sign_or_a_scale_goes_with_its_own_number(embedder, text, read):
    assert embedder.tokenise([text]) == [read.split()]


@given(
    st.integers(1, 10**6),
    st.sampled_from([("ml", "litres"), ("mg", "g"), ("grams", "kg"), ("mm", "m"), ("W", "kW"), ("MHz", "GHz")]),
    st.sampled_from(["", " ", "-"]),
)
def test_a_quantity_is_read_alike_in_either_unit(embedder, amount, units, gap):
    small, large, other = f"{amount:,}{gap}{units[0]}", f"{amount / 1000}{gap}{units[1]}", f"{amount + 1} {units[0]}"
    first, second, third = embedder.tokenise([f"acme {quantity} refill" for quantity in (small, large, other)])
    assert first == second != third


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
