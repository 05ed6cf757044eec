"""A test cannot wait for a very long table to be judged, so this checks what the networks are shown of one."""

import numpy as np
import pytest

from phrasevec.matching.comparison import compare
from phrasevec.matching.records import Pairs


def shown(model, count):
    """Each two rows share an account, and a hundredth of all share a town."""
    rows = [{"account": f"{row // 2}", "town": f"t{row // 2 % 100}", "kind": "ab"[row % 2]} for row in range(count)]
    listed = model.index(rows)._listed
    reference, facts = listed.reference, listed.reference.column_facts
    pairs = Pairs(reference.entries, reference.entries, np.array([0]), np.array([1]))
    columns = compare(pairs, np.ones(1, np.float32), reference.frequencies, facts, listed.matcher.meanings)[0].columns
    return columns, np.expm1(facts.log_holders(columns))[0, :2]


def test_a_very_long_table_is_shown_as_a_part_of_itself_and_chance_is_told_the_true_counts(model):
    (part, _), (whole, holders) = shown(model, 25_000), shown(model, 50_000)
    for name in ["column_size", "column_chance_of_equal", "rarer_value_count", "commoner_value_count", "equal_rarity"]:
        assert whole[name] == pytest.approx(part[name], abs=0.01), name
    assert holders == pytest.approx([0, 498], abs=0.01)
