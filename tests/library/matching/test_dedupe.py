"""`Model.dedupe`."""

import random
from itertools import combinations

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import phrasevec
from phrasevec.matching.duplicates.grouping import link
from phrasevec.matching.duplicates.neighbours import Links
from tests.library.matching.cases import APART, PEOPLE_APART, PEOPLE_TOGETHER, PERSON, TOGETHER
from tests.lists import people, titles

TEXTS = [(pair, pair in TOGETHER) for pair in APART + TOGETHER]
PEOPLE = [(pair, pair in PEOPLE_TOGETHER) for pair in PEOPLE_APART + PEOPLE_TOGETHER]


def mistyped(text, rng):
    cut = rng.choice([i for i in range(2, len(text) - 1) if text[i - 2 : i + 2].isalpha()] or [1])
    return text[:cut] + text[cut + 1 :]


@pytest.mark.parametrize("crowd", [[], titles(200)], ids=["alone", "in a long list"])
@pytest.mark.parametrize(("pair", "joined"), TEXTS, ids=str)
def test_a_detail_keeps_rows_apart_and_a_way_of_writing_does_not(model, pair, joined, crowd):
    for texts in (pair, pair[::-1]):
        first, second, *_ = model.dedupe([*texts, *crowd])
        assert (first == second) == joined


def test_the_same_holds_among_thousands_of_which_some_repeat(model):
    rng, crowd = random.Random(0), titles(2000)
    rows = [*(text for pair, _ in TEXTS for text in pair), *crowd, *(mistyped(text, rng) for text in crowd[:200])]
    groups = model.dedupe(rows)
    assert [pair for i, (pair, joined) in enumerate(TEXTS) if (groups[2 * i] == groups[2 * i + 1]) != joined] == []


@pytest.mark.parametrize("crowd", [[], people(100)], ids=["alone", "in a long list"])
@pytest.mark.parametrize(("pair", "joined"), PEOPLE, ids=str)
def test_people_are_compared_column_by_column(model, pair, joined, crowd):
    first, second, *_ = model.dedupe([*pair, *crowd], columns=list(pair[0]))
    assert (first == second) == joined


def test_a_table_of_thousands_has_its_duplicates_found_and_its_households_left_alone(model):
    rng, distinct = random.Random(0), people(2000)
    copies = [row | {"name": mistyped(row["name"], rng), rng.choice(["phone", "email"]): ""} for row in distinct[:200]]
    partners = [
        other
        | {
            "name": f"{other['name'].split()[0]} {row['name'].split()[-1]}",
            "address": row["address"],
            "phone": row["phone"],
        }
        for row, other in zip(distinct[200:400], people(200, 1), strict=True)
    ]
    namesakes = [other | {"name": row["name"]} for row, other in zip(distinct[400:600], people(200, 2), strict=True)]
    groups = model.dedupe([*distinct, *copies, *partners, *namesakes])
    assert groups[:2000] == list(range(1, 2001))
    assert groups[2000:2200] == groups[:200]
    assert sum(group <= 2000 for group in groups[2200:]) <= 2


def test_in_a_long_table_a_person_is_known_at_a_new_address_and_a_namesake_is_not(model):
    rng, rows = random.Random(1), people(3200)
    for row in rows:
        row["street"], row["town"] = row.pop("address").split(", ")
        del row["phone"]
    distinct, others = rows[:3000], rows[3000:]
    slips = rng.choices(["name", "street", "town", "email"], k=700)
    copies = [row | {name: mistyped(row[name], rng)} for row, name in zip(distinct[200:], slips, strict=False)]
    movers = [rows[i] | {"street": others[i]["street"], "town": others[i]["town"]} for i in range(100)]
    namesakes = [others[i] | {"name": rows[i]["name"]} for i in range(100, 110)]
    groups = model.dedupe([*distinct, *movers, *namesakes, *copies])
    assert groups[3000:3100] == groups[:100]
    assert len({*groups[:3000], *groups[3100:3110]}) == 3010


@pytest.mark.parametrize("crowd", [[], titles(300)], ids=["alone", "in a long list"])
@pytest.mark.parametrize("pair", APART[-12:], ids=str)
def test_columns_that_nearly_all_rows_share_join_nothing(model, pair, crowd):
    shared = {
        "country": "UK",
        "status": "active",
        "type": "customer",
        "currency": "GBP",
        "owner": "admin",
        "terms": "30",
    }
    rows = [{"name": name} | shared for name in [*pair, *crowd]]
    first, second, *_ = model.dedupe([*rows, *[dict.fromkeys(rows[0], "other")] * bool(crowd)])
    assert first != second


def test_a_catalogues_sizes_and_colours_stay_apart(model):
    rng = random.Random(0)
    products = [
        {"product": f"{title} shirt", "brand": rng.choice(["Norvale", "Brantex"]), "price": rng.randint(9, 90)}
        for title in titles(40)
    ]
    rows = [row | {"colour": colour, "size": size} for row in products for colour in ("Blue", "Red") for size in "SML"]
    assert len(set(model.dedupe(rows))) == len(rows)


@pytest.mark.parametrize("amounts", [("120.00", "-120.00"), ("$120", "€120")])
def test_a_payment_is_not_its_refund(model, amounts):
    rng = random.Random(0)
    ledger = [
        {"customer": row["name"], "day": row["born"], "amount": f"{rng.uniform(5, 500):.2f}"} for row in people(200)
    ]
    for crowd in ([], ledger[1:]):
        assert model.dedupe([*(ledger[0] | {"amount": amount} for amount in amounts), *crowd])[:2] == [1, 2]


@pytest.mark.parametrize("table", [list, pd.DataFrame, pl.DataFrame])
def test_any_table_is_taken_and_a_column_of_row_numbers_is_left_out(model, table):
    rows = [
        {"id": i, "name": name, "zip": code}
        for i, (name, code) in enumerate([("Acme", 2134), ("Brantex", None), ("ACME", 2134)])
    ]
    assert model.dedupe(table(rows), min_confidence=1) == [1, 2, 1]


def test_only_rows_of_one_block_are_joined(model):
    rows = [{"name": "Corner Shop", "town": town} for town in ("Leeds", "York", "LEEDS")]
    assert model.dedupe(rows, block_by="town") == [1, 2, 1]
    assert model.dedupe(rows, columns="name") == [1, 1, 1]


def test_a_long_cell_does_not_stop_its_row_from_being_compared(model):
    note = " ".join(titles(400))
    assert model.dedupe([PERSON | {"note": note}, *people(1), PERSON | {"note": note, "phone": ""}]) == [1, 2, 1]


def test_what_is_not_sure_is_offered_and_a_verdict_settles_it(model):
    rows = ["Norvale Ltd", "chef", "Norvale Limited", "Brantex Corp", "Brantex Corporation"]
    possible = model.possible_duplicates(rows, min_confidence=1, explain=True)
    assert {(pair["id"], pair["other_id"]) for pair in possible} == {(0, 2), (3, 4)}
    assert possible[0]["confidence"] >= possible[1]["confidence"]
    assert possible[0]["reason"].startswith("confidence under 1")
    reviewed = [pair | {"correct": pair["id"] == 0} for pair in possible]
    for threshold in (0.5, 1):
        assert model.dedupe(rows, threshold, reviewed=pd.DataFrame(reviewed)) == [1, 2, 1, 3, 4]
        assert model.possible_duplicates(rows, threshold, reviewed=reviewed) == []
        assert model.dedupe(rows[::-1], threshold, reviewed=reviewed) == [1, 2, 3, 4, 3]


@pytest.mark.parametrize("pair", [(0, 1), (1, 2), (2, 3)])
def test_rejecting_two_spellings_of_one_name_parts_every_copy_of_them(model, pair):
    reviewed = [{"id": pair[0], "other_id": pair[1], "correct": False}]
    assert model.dedupe(["Acme Ltd", "ACME LTD"] * 2, reviewed=reviewed) == [1, 2, 1, 2]


def test_verdicts_that_contradict_one_another_are_reported(model):
    reviewed = [
        {"id": a, "other_id": b, "correct": right} for a, b, right in [(0, 1, True), (1, 2, True), (0, 2, False)]
    ]
    with pytest.warns(UserWarning, match=r"reviewed\[1\]: 1 verdict not applied .* contradicts"):
        assert model.dedupe(["chef", "cook", "poet"], reviewed=reviewed) == [1, 1, 2]


def test_a_column_that_is_not_there_is_named(model):
    with pytest.raises(phrasevec.InputError, match="columns: there is no column 'title' in texts; choose from 'name'"):
        model.dedupe([{"name": "chef"}], columns="title")


@given(st.integers(0, 1000))
def test_the_order_of_the_rows_does_not_change_the_groups(model, seed):
    rng, rows = random.Random(seed), people(4, seed)
    rows += [row | {"name": mistyped(row["name"], rng)} for row in rows[:2]]
    order = rng.sample(range(6), 6)
    groups, shuffled = model.dedupe(rows), dict(zip(order, model.dedupe([rows[i] for i in order]), strict=True))
    assert (
        len(set(zip(groups, (shuffled[i] for i in range(6)), strict=True)))
        == len(set(groups))
        == len(set(shuffled.values()))
    )


@given(
    st.lists(
        st.dictionaries(
            st.sampled_from("abc"), st.none() | st.text(max_size=12) | st.integers() | st.floats() | st.dates()
        ),
        max_size=5,
    )
)
def test_any_cells_get_an_answer(model, rows):
    assert len(model.dedupe(rows)) == len(rows)
    assert all(0 <= (record["confidence"] or 0) <= 1 for record in model.match(rows, rows))


@given(st.integers(0, 1000), st.sampled_from([0.3, 0.6, 0.9]))
def test_by_cosine_every_row_is_near_the_first_of_its_group(model, seed, threshold):
    rows = titles(30, seed)
    groups, cosines = model.dedupe(rows, method="cosine", min_score=threshold), model.similarity(rows, rows)
    assert all(cosines[row, groups.index(group)] > threshold - 1e-4 for row, group in enumerate(groups))


def test_by_cosine_numbers_are_compared_as_they_are_read(model):
    rows = ["coke 500 ml", "coke 0.5 L", "frozen food storage at -18 C", "frozen food storage at 18 C"]
    assert model.dedupe(rows, method="cosine") == [1, 1, 2, 3]


def test_gaps_and_placeholders_stand_alone(model):
    gaps = [None, "", "N/A", "n/a", "NULL", "#N/A", "-", "—", "N.A.", "(null)", "#VALUE!", float("nan")] * 2
    assert model.dedupe(["chef", *gaps, "Chef"]) == [1, *range(2, len(gaps) + 2), 1]


@pytest.mark.parametrize(("pattern", "one", "other"), [("{} Dakota", "North", "South"), ("123 {} Main St", "N", "S")])
def test_a_shorter_row_does_not_join_two_that_differ(model, pattern, one, other):
    _, first, second = model.dedupe([pattern.format(word) for word in ("", one, other)])
    assert first != second


def test_a_large_group_does_not_crowd_out_its_first_row(model):
    name = "Lakeview Community Education Center"
    slips = [name[:cut] + name[cut + 1 :] for cut in range(1, len(name)) if " " not in name[cut - 1 : cut + 1]]
    groups = model.dedupe([name, *titles(300), *slips])
    assert set(groups[301:]) == {1}


def test_one_sure_pair_does_not_chain_two_large_groups():
    pairs = [*combinations(range(4), 2), *combinations(range(4, 8), 2), (3, 4)]
    links = Links(*np.array(pairs).T, np.array([0.99] * 12 + [0.95], np.float32))
    assert link(8, links, 0.9).tolist() == [0] * 4 + [4] * 4


def test_a_higher_threshold_joins_less(model):
    texts = ["Norvale Ltd", "Norvale Limited", "NORVALE LTD"]
    assert (model.dedupe(texts), model.dedupe(texts, min_confidence=1)) == ([1, 1, 1], [1, 2, 1])
