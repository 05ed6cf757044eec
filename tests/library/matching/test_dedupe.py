"""`Model.dedupe`."""

import pytest

from tests.lists import titles

APART = [
    ("Phase I trial", "Phase II trial"),
    ("Rocky III", "Rocky IV"),
    ("freezer -18 C", "freezer 18 C"),
    ("screw 4 x 40 mm", "screw 40 x 4 mm"),
    ("rug 120x170", "rug 170x120"),
    ("12 Mill Street flat 3", "3 Mill Street flat 12"),
    ("North Dakota", "South Dakota"),
    ("East Sussex County Council", "West Sussex County Council"),
    ("123 N Main St", "123 S Main St"),
    ("Vitamin A tablets", "Vitamin E tablets"),
    ("size M", "size L"),
    ("cotton shirt size S", "cotton shirt size XS"),
    ("men's running shoes", "women's running shoes"),
    ("blood group A+", "blood group A-"),
    ("C developer", "C++ developer"),
    ("Al Reed", "Bo Reed"),
    ("12 High Street", "12A High Street"),
    ("Galaxy S22", "Galaxy S22+"),
    ("blood group AB+", "blood group AB-"),
    ("gift card $50", "gift card £50"),
    ("storage temp:-5 C", "storage temp:5 C"),
    ("Niger", "Nigeria"),
    ("treatment of chronic hypertension", "treatment of chronic hypotension"),
    ("Sony Cyber-shot DSC-T300 Digital Camera - Black", "Sony DSC-W300 Digital Camera"),
]
TOGETHER = [
    ("coke 500 ml", "coke 500ml"),
    ("coke 0.5 L", "coke 500ml"),
    ("vitamin B 12", "vitamin B12"),
    ("Norvale Ltd", "Norvale Limited"),
    ("Brantex Corp.", "Brantex Corporation"),
    ("I.B.M. Research", "IBM Research"),
    ("12 Mill Street", "12 Mill St."),
    ("Oakfield Clinic, 40 Linden Ave", "Oakfield Clinic, 40 Linden Avenue"),
    ("Brantex Ins Group", "Brantex Insurance Group"),
    ("Jürgen Müller", "Juergen Mueller"),
    ("Phase II trial", "Phase 2 trial"),
    ("Café Münster", "Cafe Munster"),
    ("project managment office", "project management office"),
    ("Smith, John", "John Smith"),
    ("Lakeview Community Centre", "Lakeview Community Center"),
    ("Norvale Steel Works (NSW)", "Norvale Steel Works Ltd"),
    ("Oakfield Nursery 461 E 111th St", "Oakfield Nursery 461 111th St"),
    ("rice 4x1kg", "rice 4 x 1 kg"),
    ("1,000 piece puzzle", "1000-piece puzzle"),
]


@pytest.mark.parametrize("crowd", [[], titles(200)], ids=["alone", "in a long list"])
@pytest.mark.parametrize(("pair", "joined"), [(pair, pair in TOGETHER) for pair in APART + TOGETHER], ids=str)
def test_a_detail_keeps_rows_apart_and_a_way_of_writing_does_not(model, pair, joined, crowd):
    for texts in (pair, pair[::-1]):
        first, second, *_ = model.dedupe([*texts, *crowd])
        assert (first == second) == joined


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


def test_a_higher_floor_joins_less(model):
    texts = ["Norvale Ltd", "Norvale Limited", "NORVALE LTD"]
    assert (model.dedupe(texts), model.dedupe(texts, min_confidence=1)) == ([1, 1, 1], [1, 2, 1])
