"""`Model.index`, and the options of `Index.match`."""

import pickle
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pytest

import phrasevec
from phrasevec.search.vector_list import MOST_SCANNED
from tests.lists import people, titles

SHOPS = [
    {"code": "A1", "name": "Corner Shop", "town": "Leeds"},
    {"code": "A2", "name": "Corner Shop", "town": "York"},
    {"code": "B1", "name": "Norvale Limited", "town": "York"},
    {"code": "B1", "name": "Norvale Stores", "town": "Hull"},
]


def found(records, field="id"):
    return [record[field] for record in records]


@pytest.mark.parametrize("table", [list, pd.DataFrame, pl.DataFrame])
def test_columns_and_blocks_are_named_in_any_table(model, table):
    queries = table(
        [{"town": "york", "name": "Corner Shop"}, {"town": None, "name": None}, {"town": "Bath", "name": "Corner Shop"}]
    )
    assert found(model.index(table(SHOPS), ["name", "town"]).match(queries))[:2] == [1, None]
    assert found(model.index(table(SHOPS), "name", block_by="town").match(queries)) == [1, None, None]


def test_the_queries_may_have_other_names_or_be_plain_strings(model):
    index = model.index(SHOPS, ["name", "town"])
    assert found(index.match([{"shop": "Corner Shop", "city": "York"}], columns=["shop", "city"])) == [1]
    assert found(index.match(["Corner Shop York"]), "text") == ["Corner Shop York"]
    with pytest.raises(phrasevec.InputError, match="no column 'name' in queries; choose from 'shop', 'city'"):
        index.match([{"shop": "Corner Shop", "city": "York"}])


def test_columns_that_agree_make_it_surer(model):
    listed = people(300)
    queries = [row | {"name": row["name"][:-1], "phone": row["phone"].replace(" ", "")} for row in listed[:50]]
    records = model.match(queries, listed)
    assert found(records) == list(range(50))
    assert min(found(records, "confidence")) > 0.9


def test_a_group_is_offered_once(model):
    assert sorted(
        SHOPS[i]["code"] for i in found(model.index(SHOPS, "name", group_by="code").match("Norvale", k=4))
    ) == ["A1", "A2", "B1"]


def test_rows_that_cannot_be_told_apart_share_their_confidence(model):
    (alone,) = model.index(SHOPS[1:], "name").match("Corner Shop")
    tied = model.index(SHOPS, "name").match("Corner Shop", k=2)
    assert (alone["ties"], found(tied, "ties"), found(tied)) == (1, [2, 2], [0, 1])
    assert found(tied, "confidence") == pytest.approx([alone["confidence"] / 2] * 2, abs=1e-5)
    one_code = [row | {"code": "A"} for row in SHOPS[:2]] + SHOPS[2:]
    assert found(model.index(one_code, "name", group_by="code").match("Corner Shop"), "ties") == [1]


@pytest.mark.parametrize("method", ["hybrid", "cosine"])
def test_one_to_one_gives_each_row_to_its_likeliest_query(model, method):
    index, queries = model.index(["head chef", "chef"]), ["head chefs", "head chef", "the head chefs"]
    assert found(index.match(queries, method=method)) == [0, 0, 0]
    assigned = found(index.match(queries, one_to_one=True, method=method))
    assert (assigned[1], {assigned[0], assigned[2]}) == (0, {1, None})


def test_equal_lines_are_one_answer_of_which_each_query_may_take_one(model):
    records = model.match(
        ["Norvale Ltd"] * 3, ["Norvale Limited", "Acme", "Norvale Limited"], min_confidence=0.9, one_to_one=True
    )
    assert found(records) == [0, 2, None]


def test_a_dict_may_leave_out_a_column(model):
    index = model.index(SHOPS, pd.DataFrame(SHOPS).columns[1:])
    assert index.match([{"name": "Norvale Ltd"}]) == index.match([{"name": "Norvale Ltd", "town": None}])
    with pytest.raises(phrasevec.InputError, match="no column 'name' in queries"):
        index.match([{"colour": "red"}])


def test_a_review_outlasts_a_change_of_the_references_order(model):
    reviewed = [record | {"correct": True} for record in model.index(SHOPS, "name").match("Norvale Stores")]
    assert found(model.index(SHOPS[::-1], "name").match("Norvale Stores", reviewed=reviewed), "confidence") == [1]


def test_the_confidence_allows_for_how_many_queries_have_an_answer_and_the_ranking_does_not(model):
    every = titles(900)
    index, near = model.index(every[:300]), [" ".join(text.split()[1:]) for text in every[:20]]
    alone, rare, common = (index.match(near + others, k=3)[:60] for others in ([], every[300:], every[20:300]))
    assert found(alone) == found(rare) == found(common)
    assert (
        np.mean(found(rare, "confidence")) < np.mean(found(alone, "confidence")) < np.mean(found(common, "confidence"))
    )
    given = [np.mean(found(index.match(near, match_rate=rate), "confidence")) for rate in (0, 0.1, 0.9, 1)]
    assert given == sorted(given)


def test_a_review_is_an_earlier_result_with_a_column_correct(model):
    index, queries = model.index(["IBM", "Blue Sky", "Norvale Limited"]), ["Big Blue", "Norvale Ltd"]
    reviewed = pd.DataFrame(index.match(queries, k=3))
    reviewed["correct"] = [
        {("Big Blue", "IBM"): True, ("Norvale Ltd", "Norvale Limited"): False}.get(pair)
        for pair in zip(reviewed["query"], reviewed["text"], strict=True)
    ]
    confirmed, rejected = index.match(queries, reviewed=reviewed)
    assert (confirmed["text"], confirmed["confidence"]) == ("IBM", 1)
    assert rejected["text"] != "Norvale Limited"
    with pytest.warns(UserWarning, match="1 verdict not applied .* the match is not in reference"):
        index.match(queries, reviewed=[{"query": "Big Blue", "text": "Gone", "correct": True}])


def test_a_review_recalibrates_the_confidence_to_its_list(model):
    listed, rng = titles(400), random.Random(0)
    index, queries = model.index(listed), [f"{text}s" for text in listed[:90]]
    before = index.match(queries)
    reviewed = [record | {"correct": rng.random() < 0.5} for record in before[:60]]
    after = index.match(queries[60:], reviewed=reviewed)
    assert found(after) == found(before[60:])
    assert np.mean(found(before, "confidence")) > 0.9
    assert 0.3 < np.mean(found(after, "confidence")) < 0.7


def test_explain_adds_the_words_left_over(model):
    (record,) = model.index(["Norvale Limited (UK)", "chef"]).match("Norvale Ltd 1999", explain=True)
    assert (record["left_over"], record["match_left_over"], record["margin"] > 0) == (["1999"], ["uk"], True)


def test_nearest_gives_positions_that_count_the_gaps(model):
    (neighbours,) = model.index([None, "poet", "", "head chef"]).nearest("chef", k=5)
    assert [(one["id"], one["text"]) for one in neighbours] == [(3, "head chef"), (1, "poet")]


def test_a_list_too_long_to_scan_finds_a_mistyped_row_in_its_own_block(model):
    rng, jobs = random.Random(0), titles(4000)
    places = ["".join(rng.choices("bdgklmnprst", k=3)) + ending for ending in ("ford", "wick", "ham", "bury") * 8]
    texts = list({f"{job} {place}": None for job in jobs for place in places})
    assert len(texts) > MOST_SCANNED
    rows = [{"job": text, "region": "south" if i % 1000 else "north"} for i, text in enumerate(texts)]
    asked = [*rng.sample(range(len(rows)), 200), 0, 1000]
    queries = [rows[i] | {"job": texts[i][:4] + texts[i][3:]} for i in asked]
    index = model.index(rows, block_by="region")
    assert found(index.match(queries)) == asked
    assert index.match([rows[1] | {"region": "north"}])[0]["id"] % 1000 == 0


def test_an_index_is_shared_by_threads_and_pickled_for_another_process(model):
    listed = people(200)
    index = model.index(listed, ["name", "address"], block_by="born")
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda row: found(index.match([row]))[0], listed[:12])) == list(range(12))
    program = (
        "import pickle, sys; index, rows = pickle.load(sys.stdin.buffer); print([r['id'] for r in index.match(rows)])"
    )
    done = subprocess.run(
        [sys.executable, "-c", program], input=pickle.dumps((index, listed[:3])), capture_output=True, check=True
    )
    assert done.stdout.strip() == b"[0, 1, 2]"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"match_rate": 50}, "match_rate: this is a share"),
        ({"method": "fuzzy"}, "method: choose from hybrid, cosine"),
        ({"method": "cosine", "min_confidence": 0.5}, "the cosine gives no confidence"),
        ({"reviewed": [{"query": "chef", "text": "cook"}]}, "add a column `correct`"),
    ],
)
def test_a_bad_option_is_named(model, options, message):
    with pytest.raises(phrasevec.InputError, match=message):
        model.index(["cook"]).match("chef", **options)
