from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from training.corpus.tally import add_up

PARTS = st.lists(st.dictionaries(st.tuples(st.sampled_from("ab"), st.sampled_from("cdefgh")), st.integers(1, 9)))


@given(parts=PARTS, most=st.integers(1, 12))
def test_the_commonest_keys_keep_their_exact_counts(tmp_path_factory, parts, most):
    exact = sum(map(Counter, parts), Counter())
    above = ({key: count for key, count in exact.items() if count >= least} for least in range(1, exact.total() + 2))
    assert add_up(parts, tmp_path_factory.getbasetemp(), most) == next(kept for kept in above if len(kept) <= most)


def test_a_key_that_is_rare_in_every_part_but_common_in_all_is_kept(tmp_path):
    parts = [{"steady": 1} | {f"burst {part} {i}": 5 for i in range(20)} for part in range(6)]
    assert add_up(parts, tmp_path, most=10) == {"steady": 6}
    assert not any(tmp_path.iterdir())


def test_keys_that_fit_stay_in_the_order_in_which_they_came(tmp_path):
    assert list(add_up([{"c": 1, "a": 1}, {"b": 1, "c": 1}], tmp_path, most=3)) == ["c", "a", "b"]


def test_keys_that_spilled_come_in_an_order_that_hashing_does_not_change(tmp_path):
    common = dict.fromkeys("hgfedcba", 2)
    assert list(add_up([common, dict.fromkeys("xyz", 1)], tmp_path, most=8)) == list("abcdefgh")
