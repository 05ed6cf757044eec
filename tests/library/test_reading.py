"""The normaliser with the shipped model's tables, as the embedder and the matcher both use it."""

import decimal
import random
import re

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import phrasevec
from phrasevec.embedder import Embedder
from phrasevec.text.chunk_reader import FEW_TEXTS
from phrasevec.text.numerals import SMALL_NUMBERS, SMALL_ORDINALS, TENS
from phrasevec.text.phrase import Phrase
from phrasevec.text.tokeniser import is_blank, normalise
from tests.library.readings import READINGS
from tests.lists import titles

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
    *"<三十第٣",
    "piece of cake",
]
PLAIN_WORDS = "a one hundred first twenty half dozen of litre pack st j k i hr data base the chef war".split()  # noqa: SIM905
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join) | st.text(min_size=1)
phrases = texts.filter(lambda text: not is_blank(text))


readings = pytest.mark.parametrize(("same", "other"), READINGS, ids=[other for _, other in READINGS])


@readings
def test_ways_to_write_one_thing_are_read_alike(model, same, other):
    *alike, unlike = model.similarity(same[:1], [*same[1:], other])[0]
    assert alike == pytest.approx([1] * len(alike), abs=1e-5)
    assert unlike < 0.98


@readings
@pytest.mark.parametrize("crowd", [[], titles(100)], ids=["alone", "in a list"])
def test_match_prefers_another_way_of_writing_to_a_look_alike(model, same, other, crowd):
    for place, answer in enumerate(same):
        queries = same[:place] + same[place + 1 :]
        assert [one["text"] for one in model.match(queries, [other, answer, *crowd])] == [answer] * len(queries)


@readings
def test_dedupe_joins_the_ways_of_writing(model, same, other):
    assert model.dedupe([*same, other])[:-1] == [1] * len(same)


@pytest.mark.parametrize(
    ("same", "other"), [one for one in READINGS if any(map(str.isdigit, "".join(one[0])))], ids=str
)
def test_dedupe_keeps_another_number_or_unit_apart(model, same, other):
    assert model.dedupe([*same, other]) == [1] * len(same) + [2]


@pytest.mark.parametrize(
    ("query", "answer", "rival"),
    [
        ("Levothyroxine 50 µg", "Levothyroxine 50 mcg", "Levothyroxine 50 mg"),
        ('1-1/4" nails', "1.25-inch nails", "1/4 inch nails"),
        ("305 Seventeenth Avenue", "305 17th Avenue", "305 Seventh Avenue"),
        ("北京第三人民医院", "北京第3人民医院", "北京第五人民医院"),
        ("Henry VIII", "Henry 8", "Henry VII"),
    ],
)
def test_the_rules_hold_for_a_model_with_no_tables(tiny_model, query, answer, rival):
    model = phrasevec.load(tiny_model)
    assert model.match(query, [rival, answer])[0]["text"] == answer
    assert model.dedupe([query, answer, rival]) == [1, 1, 2]


@pytest.mark.parametrize(
    ("text", "misreading"),
    [
        ("Ryzen 5600G", "Ryzen 5.6 kg"),
        ("AMD processor 5700G", "AMD processor 5.7 kg"),
        ("Athlon 3000G", "Athlon 3 kg"),
        ("laptop 12700H", "laptop 12700 hours"),
        ("5G phone", "5 gram phone"),
        ("Malcolm X", "Malcolm 10"),
        ("heparin IV", "heparin 4"),
        ("H. R. Giger", "human resources Giger"),
        ("Q. A. Smith", "quality assurance Smith"),
        ("三星", "3星"),
    ],
)
def test_a_reading_that_can_be_wrong_never_replaces_the_word(model, text, misreading):
    assert model.similarity(text, misreading)[0, 0] < 0.99


@pytest.mark.parametrize(
    ("query", "answer", "rival"),
    [
        ("Final Fantasy X", "Final Fantasy 10", "Final Fantasy 11"),
        ("Nutella 1500g", "Nutella 1.5 kg", "Nutella 500g"),
        ("coffee 1 lb", "coffee 16 oz", "coffee 1 oz"),
        ("copper pipe 2 ft", "copper pipe 24 inch", "copper pipe 2 inch"),
    ],
)
def test_but_the_matcher_may_pair_it(model, query, answer, rival):
    assert model.match(query, [rival, answer])[0]["text"] == answer
    assert model.dedupe([query, answer, rival]) == [1, 1, 2]


@pytest.mark.parametrize("ending", [("1041", "1047"), ("north", "south")])
def test_the_end_of_a_long_text_counts(model, ending):
    first, second = (" ".join([*titles(30), last]) for last in ending)
    assert model.dedupe([first, second, first.upper()]) == [1, 2, 1]


def test_chinese_names_are_compared_by_their_characters(model):
    rng, characters = random.Random(0), "华泰新盛达通宏远金鑫恒源天成东方海博瑞丰安康利德兴隆"
    parts = ("北京 上海 深圳 杭州", "科技 贸易 建设")
    brands = {"".join(rng.sample(characters, 2)) for _ in range(300)}
    names = [f"{rng.choice(parts[0].split())}{brand}{rng.choice(parts[1].split())}有限公司" for brand in sorted(brands)]
    assert len(set(model.dedupe(names))) == len(names)
    shortened = [name.removesuffix("有限公司") for name in names[:20]]
    assert [one["id"] for one in model.match(shortened, names)] == list(range(20))


@given(st.integers(1, 999), st.sampled_from(" -"))
def test_every_ordinal_is_read_as_its_number(model, value, gap):
    hundreds, rest = divmod(value, 100)
    words = [SMALL_NUMBERS[hundreds - 1], "hundred"] if hundreds else []
    words += [TENS[rest // 10 - 2]] if rest >= 20 else []
    if last := rest % 10 if rest >= 20 else rest:
        words.append(SMALL_ORDINALS[last - 1])
    else:
        words[-1] = re.sub("y$", "ie", words[-1]) + "th"
    digits = f"{value}{'th' if 10 < rest < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(value % 10, 'th')}"
    assert model.similarity(f"{gap.join(words)} avenue", f"{digits} avenue")[0, 0] == pytest.approx(1, abs=1e-5)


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
        *("- 5", "3.10", "007", "1990 - 1995", "malcolm x", "5g phone", "москва", "..."),
    ],
)
def test_look_alikes_are_left_as_they_are(model, text):
    assert " ".join(token["text"] for token in model.explain(text)) == text


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("rate 0.00000005", "rate 0.00000005"),
        ("lat 0.3475964 32.58", "lat 0.3475964 32.58"),
        ("01/02/2024 10:30", "01 / 02 / 2024 10 : 30"),
        ("sizes 0 2 4 6 8 10 12", "sizes 0 2 4 6 8 10 12"),
        ("501-1000 employees", "501 1000 employees"),
        ("10⁶ cells", "10 ^ 6 cells"),
        ("10⁻⁶", "10 ^ -6"),
        ("rate 1e-5", "rate 1e-5"),
        ("level < -5", "level <-5"),
        ("omega 3 - 1.2 g", "omega 3 - 1.2 g"),
        ('1/32"', "0.03125 inch"),
        ("三百五", "350"),
        ("三百零五", "305"),
    ],
)
def test_a_number_is_never_read_as_another(embedder, text, read):
    assert " ".join(embedder.tokenise([text])[0]) == read


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Acme Inc. Est. 1950", "acme incorporated est 1950"),
        ("Acme Inc.Est. 1950", "acme incorporated est 1950"),
        ("I sold the car. . . Pet insurance next", "i sold the car pet insurance next"),
        ("turn it on . line two is busy", "turn it on line 2 is busy"),
        ("A data base. Data-base", "a database database"),
        ("St. Louis Ph. D.", "saint louis phd"),
    ],
)
def test_no_compound_is_made_across_a_full_stop(embedder, text, read):
    assert " ".join(embedder.tokenise([text])[0]) == read


def test_a_callers_decimal_precision_changes_no_reading(embedder):
    with decimal.localcontext(prec=3):
        assert embedder.tokenise(["$1,234,567", "12345 mg"]) == [["$", "1234567"], ["12345", "mg"]]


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


def test_an_idiom_does_not_swallow_a_literal_use(model):
    turkey, ham = model.similarity("cold chicken sandwich", ["cold turkey sandwich", "cold ham sandwich"])[0]
    assert turkey > ham - 0.08
    assert model.similarity("hot potatoes", "warm potatoes")[0, 0] > 0.75


def test_a_green_card_is_for_immigrants(model):
    visa, permit, colour = model.similarity(
        "green card", ["immigration visa", "permanent residence permit", "green paper"]
    )[0]
    assert visa > 0.5
    assert permit > colour


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("chef", "NOUN"),
        ("head chef", "NOUN NOUN"),
        ("red wine", "ADJ NOUN"),
        ("fight war", "VERB NOUN"),
    ],
)
def test_words_get_their_usual_tags(model, text, tags):
    assert [token["pos"] for token in model.explain(text)] == tags.split()


@pytest.mark.parametrize(
    ("text", "tag"), [("new york", "PROPN"), ("social media", "NOUN"), ("fight a losing battle", "VERB")]
)
def test_a_term_has_the_tag_of_its_head(model, text, tag):
    assert [token["pos"] for token in model.explain(text) if not token["head"]] == [tag]


def test_a_hot_dog_is_food(model):
    food, animal = model.similarity(["hot dog"], ["sausage", "warm puppy"])[0]
    assert food > animal + 0.05


@given(phrases)
@example(text="-5 c")
@example(text="STML3")
@example(text="Cauê")
def test_any_text_is_read_as_words_that_can_be_sent_back(embedder, text):
    (words,) = embedder.tokenise([text])
    assert words
    assert words == list(map(normalise, words))
    np.testing.assert_allclose(embedder.embed([Phrase(words)]), embedder.embed([text]), atol=1e-5)


@given(phrases | st.lists(st.sampled_from(PLAIN_WORDS), min_size=1, max_size=5).map(" ".join))
def test_the_embedder_reads_the_tokens_that_the_matcher_does(embedder, text):
    batch = embedder.batch([text])
    if not any(reading.is_term for reading in batch.readings.get(0, ())):
        assert batch.words == " ".join(token.form for token in embedder.normaliser.tokens(text)).split()


@given(st.lists(phrases, min_size=2, max_size=2 * FEW_TEXTS))
def test_a_phrase_is_read_the_same_beside_any_others(embedder, listed):
    assert_read_as_alone(embedder, listed)


def test_a_rule_reaches_across_spaces_in_a_long_list_too(embedder):
    pieces = """
        a i co co. hr h. r. j. k s.a. a- ' 's n't , . - # & ( st dr ltd. inc, the first albert v iv one half 5 kg
        é ß İ ﬁ … 中文 <s> </s> hot dog green card cold turkey lakeview recieve nat l e-mail giger ½ x re sellers
        data. data-base data.base base
    """.split()  # noqa: SIM905
    rng, gaps = random.Random(0), [" ", " ", " ", "", ", ", "\t", "\xa0", "\x1c"]
    listed = ["".join(rng.choice(pieces) + rng.choice(gaps) for _ in range(rng.randrange(6))) for _ in range(8000)]
    assert_read_as_alone(embedder, [*listed, "inc " * 200, "cio " * 100, "dog " * 300, "dog, " * 200])


def test_an_unknown_word_has_one_vector_whatever_came_with_it(embedder):
    rng = random.Random(0)
    words = ["".join(rng.choices("bcdfgklmnprstvz", k=rng.randint(6, 40))) for _ in range(9000)]
    together = embedder.embed(words)
    assert (Embedder.load().embed(words[::-7]) == together[::-7]).all()
    assert (embedder.embed(words) == together).all()


def assert_read_as_alone(embedder, listed):
    batch, alone = embedder.batch(listed), [embedder.batch([text]) for text in listed]
    assert list(batch) == [phrase for one in alone for phrase in one]
    assert batch.written_lengths == [one.written_lengths[0] for one in alone]
    assert batch.ids.tolist() == embedder.vocabulary.ids(batch.words).tolist()
    assert embedder.notes(batch) == [embedder.notes(one)[0] for one in alone]
    assert embedder.notes(batch[1:]) == embedder.notes(batch)[1:]
