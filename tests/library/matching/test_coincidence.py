"""Tables of millions of rows are too slow for a test, so the model of chance is given their counts."""

import numpy as np
import pytest

from phrasevec.matching.columns import Agreement
from phrasevec.matching.duplicates.coincidence import Column, logits_against_chance

PAIRS = 1000


def equal_in(rows, holders):
    """Every value of the column has so many holders, and every pair agrees in it."""
    return Column(rows, rows * holders / 2, np.full(PAIRS, Agreement.EQUAL), np.full(PAIRS, np.log(holders), "f2"))


def logit(rows, *holders):
    return logits_against_chance([equal_in(rows, some) for some in holders], np.full(PAIRS, 0.5), rows)[0]


@pytest.mark.parametrize("rows", [10**4, 10**6, 10**7])
def test_a_value_that_most_rows_have_says_next_to_nothing(rows):
    assert logit(rows, 2, 2, 0.9 * rows) == pytest.approx(logit(rows, 2, 2), abs=0.2)


def test_what_is_sure_in_a_short_table_is_chance_in_a_long_one():
    def in_three_columns_of_1000_values(rows):
        return logit(rows, *[rows / 1000] * 3)

    assert in_three_columns_of_1000_values(10**4) > 5
    assert in_three_columns_of_1000_values(10**7) < -5
