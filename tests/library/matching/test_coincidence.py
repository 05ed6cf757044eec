"""Tables of millions of rows are too slow for a test, so the model of chance is given their counts."""

import numpy as np
import pytest

from phrasevec.matching.columns import Agreement
from phrasevec.matching.duplicates.coincidence import Column, against_chance

PAIRS = 1000


def equal_in(rows, holders):
    """Every value of the column has so many holders, and every pair agrees in it."""
    return Column(rows, rows * holders / 2, np.full(PAIRS, Agreement.EQUAL), np.full(PAIRS, np.log(holders), "f2"))


def weighed(rows, *holders):
    return against_chance([equal_in(rows, some) for some in holders], np.full(PAIRS, 0.5), rows)


def logit(rows, *holders):
    return weighed(rows, *holders).logits[0]


@pytest.mark.parametrize("rows", [10**4, 10**6, 10**7])
def test_a_value_that_most_rows_have_says_next_to_nothing(rows):
    assert logit(rows, 2, 2, 0.9 * rows) == pytest.approx(logit(rows, 2, 2), abs=0.2)


@pytest.mark.parametrize("rows", [10**4, 10**7])
def test_the_odds_are_those_of_the_duplicates_to_the_strangers_who_agree_as_well(rows):
    duplicates, strangers = PAIRS / 2, rows**2 / 2 / 1000**3
    assert logit(rows, *[rows / 1000] * 3) == pytest.approx(np.log(duplicates / strangers), abs=0.1)


def test_the_cautious_odds_are_without_the_column_that_says_most():
    assert weighed(10**6, 10**4, 2, 100).cautious_logits[0] == pytest.approx(logit(10**6, 10**4, 100), abs=1e-4)
