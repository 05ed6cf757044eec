"""Which pairs of words a model learns to read as one."""

from training.reading.compounds import without_false_joins


def test_a_rare_name_does_not_swallow_common_words():
    common, rare = ["new", "house", "tool", "box", "me", "an", "mean"], ["newhouse", "toolbox", "newton"]
    words = [*common, *map(str, range(100_000)), *rare]
    table = {pair: pair.replace(" ", "") for pair in ("new house", "tool box", "me an", "new ton")}
    kept = without_false_joins(table | {"icecream": "ice cream"}, words, lower_case=["toolbox", "mean"])
    assert kept == {"newhouse": "new house", "tool box": "toolbox", "new ton": "newton", "icecream": "ice cream"}
