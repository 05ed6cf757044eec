"""Both stores against a dictionary, through any sequence of changes."""

from contextlib import closing
from itertools import count

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasevec.arrays import unit
from phrasevec.errors import InputError
from service.collections import segments
from service.collections.items import wanted_facets
from service.collections.opening import open_store
from service.collections.spaces import Search
from service.settings import Settings

TEXTS = ["cook", "Cook", "chef", "pilot", "nurse", "driver", "teacher", "lawyer"]
IDS = st.sampled_from("abcdefghijklmnopqrst")
VALUES = st.sampled_from([0, 1, 2, "1"])
ITEMS = st.fixed_dictionaries(
    {"id": IDS, "text": st.sampled_from(TEXTS), "metadata": st.dictionaries(st.sampled_from("xy"), VALUES)}
)
SEARCHES = st.tuples(
    st.sampled_from(TEXTS),
    st.integers(1, 6),
    st.booleans(),
    st.dictionaries(st.sampled_from("xy"), st.lists(VALUES, min_size=1), max_size=1),
    st.sampled_from([None, "x", "y"]),
)
STEPS = st.tuples(st.lists(ITEMS, min_size=1, max_size=12, unique_by=lambda item: item["id"]), st.sets(IDS), SEARCHES)


def expected(items, embedder, query, k, exclude_self, conditions, group_by):
    cosines = dict(zip(TEXTS, (unit(embedder.embed(TEXTS)) @ unit(embedder.embed([query]))[0]).round(4), strict=True))
    best = {}
    for item in sorted(items, key=lambda item: (-cosines[item["text"]], item["text"] != query, item["id"])):
        matches = all(item["metadata"].get(key) in wanted for key, wanted in conditions.items())
        if matches and not (exclude_self and item["text"].lower() == query.lower()):
            best.setdefault(item["metadata"].get(group_by, item["id"]), item)
    return list(best.values())[:k]


def test_a_store_agrees_with_a_dictionary(new_store, embedder, monkeypatch):
    monkeypatch.setattr(segments, "SEGMENT_ROWS", 8)
    names = count()

    @given(st.lists(STEPS, min_size=2, max_size=6))
    def check(steps):
        collection, _ = store.create(str(next(names)), embedder.choose(None))
        truth = {}
        for items, deleted, (query, k, exclude_self, conditions, group_by) in steps:
            replaced = store.write(collection, items, embedder.embed([item["text"] for item in items]))
            assert replaced == sum(item["id"] in truth for item in items)
            truth |= {item["id"]: item for item in items}
            assert store.delete(collection, list(deleted)) == sum(truth.pop(id_, None) is not None for id_ in deleted)
            assert store.page(collection, 0, 100) == (list(truth.values()), None)
            assert store.find(collection.name).size == len(truth)

            search = Search(k, None, exclude_self, wanted_facets(conditions), group_by)
            (found,) = store.search(collection, [query], embedder.embed([query]), search)
            assert [{key: one[key] for key in ("id", "text", "metadata")} for one in found] == expected(
                truth.values(), embedder, query, k, exclude_self, conditions, group_by
            )
        store.drop(collection)

    with closing(open_store(Settings(**new_store()), embedder)) as store:
        check()


def test_a_search_keeps_its_snapshot(new_store, embedder):
    with closing(open_store(Settings(**new_store()), embedder)) as store:
        collection, _ = store.create("jobs", embedder.choose(None))
        store.write(collection, [{"id": text, "text": text, "metadata": {}} for text in TEXTS], embedder.embed(TEXTS))
        found = store.search(collection, ["cook"] * 200, embedder.embed(["cook"] * 200), Search(10))
        first = next(found)
        assert store.delete(collection, TEXTS[:5]) == 5
        assert [len(neighbors) for neighbors in (first, *found)] == [len(TEXTS)] * 200


def test_the_number_of_collections_is_limited(new_store, embedder):
    with closing(open_store(Settings(**new_store(), max_collections=1), embedder)) as store:
        store.create("first", "add")
        with pytest.raises(InputError, match="the limit is 1 collections"):
            store.create("second", "add")
        assert not store.create("first", "add")[1]


def test_a_full_embedded_store_takes_replacements_only(tmp_path, embedder):
    def write(collection, ids):
        items = [{"id": id_, "text": "cook", "metadata": {}} for id_ in ids]
        return store.write(collection, items, np.ones((len(ids), embedder.dim), np.float32))

    with closing(open_store(Settings(data_dir=tmp_path, max_items=3), embedder)) as store:
        first, second = store.create("first", "add")[0], store.create("second", "add")[0]
        write(first, "ab")
        with pytest.raises(InputError, match="would hold 4 items"):
            write(second, "cd")
        assert (write(second, "c"), write(first, "ab")) == (0, 2)
        assert [collection.size for collection in store.collections()] == [2, 1]
