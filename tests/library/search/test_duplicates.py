import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from phrasevec.arrays import unit
from phrasevec.search.duplicates import find_groups


@given(st.integers(0, 1000), st.integers(0, 200), st.sampled_from([-1, 0.3, 0.8, 0.97]))
def test_each_row_joins_the_nearest_earlier_leader_that_clears_the_floor(seed, count, floor):
    vectors = unit(np.random.default_rng(seed).standard_normal((count, 3), np.float32))
    kinds = np.arange(count) % (1 + seed % 3)
    groups = find_groups(vectors, kinds, floor)
    leaders = []
    for row, (leader, score) in enumerate(zip(groups.leaders, groups.scores, strict=True)):
        best = (vectors[leaders] @ vectors[row]).max(initial=-2, where=kinds[leaders] == kinds[row])
        if leader == row:
            assert best < floor + 1e-5
            leaders.append(row)
        else:
            assert leader in leaders
            assert score > floor - 1e-5
            np.testing.assert_allclose([score, vectors[leader] @ vectors[row]], best, atol=1e-5)
