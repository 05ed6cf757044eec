"""The shared store's index against scoring every item, as a collection repeats itself, grows and shrinks."""

import random

import numpy as np
import pytest

from phrasevec.arrays import unit
from tests.lists import Remote, ids
from tests.servers import running


@pytest.fixture(scope="module")
def url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def shared(url):
    with running(database_url=url, hnsw_min_items=1000) as server:
        yield server


@pytest.fixture(scope="module")
def phrases(embedder):
    rng, words = random.Random(0), [word for word in embedder.vocabulary.words[500:8000] if word.isalpha()]
    return list(dict.fromkeys(" ".join(rng.sample(words, 2)) for _ in range(3000)))


def segments(postgres, url, collection):
    """Each one's rows and nodes."""
    return postgres.run(
        "SELECT size, (SELECT sum(n) FROM unnest(nodes) AS n) FROM phrasevec_segments JOIN phrasevec_spaces AS s"
        " ON s.key = space JOIN phrasevec_collections AS c ON c.key = collection"
        f" WHERE name = '{collection.name}' ORDER BY after",
        url,
    )


def share_of_best_found(listed, embedder, texts, queries):
    best = (unit(embedder.embed(queries)) @ unit(embedder.embed(set(texts))).T).max(axis=1)
    return np.mean([found[0]["score"] for found in listed.search(queries, k=1)] >= best - 1e-5)


@pytest.mark.parametrize("families", [0, 1, 16], ids=["copies", "near copies", "of many texts"])
def test_repeats_hide_no_other_item(shared, postgres, url, embedder, phrases, families):
    stems = ["software engineer", "flight", "hotel room", *(text.split()[0] for text in phrases[-13:])]
    repeats = [f"{stems[i % families]} {i // families}" if families else stems[0] for i in range(8000)]
    texts = phrases[:2000] + repeats
    random.Random(0).shuffle(texts)
    listed = Remote(shared).create([{"id": str(i), "text": text} for i, text in enumerate(texts)]).indexed()
    [(rows, nodes)] = segments(postgres, url, listed)
    assert (rows, nodes <= len(set(texts))) == (len(texts), True)
    assert share_of_best_found(listed, embedder, texts, [f"{text} system" for text in phrases[:200]]) >= 0.98
    assert share_of_best_found(listed, embedder, texts, [f"the {text}" for text in repeats[::41]]) >= 0.98


def test_ties_among_indexed_copies_go_to_the_very_spelling_and_then_the_lowest_id(shared):
    prefix = "https://example.com/" + "a" * 100
    items = [{"id": prefix + " b" * i, "text": "nurse", "metadata": {"ward": i // 900}} for i in range(1200)][::-1]
    nurses = Remote(shared).create([*items, {"id": "z", "text": "Nurse", "metadata": {"ward": 0}}]).indexed()
    assert ids(nurses.nearest("Nurse", k=2)) == ["z", prefix]
    assert ids(nurses.nearest("doctor", k=2)) == [prefix, f"{prefix} b"]
    assert ids(nurses.nearest("doctor", k=1, group_by="ward")) == [prefix]
    assert ids(nurses.nearest("doctor", k=3, group_by="ward")) == [prefix, prefix + " b" * 900]


def test_a_collection_that_grows_and_shrinks(shared, postgres, url, embedder, phrases):
    def items(texts):
        return [{"text": text, "metadata": {"initial": text[0]}} for text in texts]

    queries = [f"{text} system" for text in phrases[::30]]
    crowd = [{"text": f"head chef {i}", "metadata": {"initial": "crowd"}} for i in range(300)]
    listed = Remote(shared).create(items(phrases[:1500]) + crowd).indexed()
    listed.write(items(phrases[1500:1550]))
    assert [rows for rows, _ in segments(postgres, url, listed.indexed())] == [1800]
    assert share_of_best_found(listed, embedder, phrases[:1550], queries) >= 0.98

    # The graph's nearest nodes are all of one group, and the tail alone has enough worse ones.
    scores = shared.post("/similarity", source="head chef", candidates=phrases[:1550])["scores"]
    best = {text[0]: text for _, text in sorted(zip(scores, phrases, strict=False))}
    expected = sorted(best.values(), key=lambda text: -scores[phrases.index(text)])
    assert ids(listed.nearest("head chef", k=4, group_by="initial"))[1:] == expected[:3]

    listed.write(items(phrases[1550:2900]))
    assert [rows for rows, _ in segments(postgres, url, listed.indexed())] == [3200]
    listed.delete(*phrases[:2500], *(item["text"] for item in crowd))
    assert share_of_best_found(listed, embedder, phrases[2500:2900], queries) >= 0.98
    assert [rows for rows, _ in segments(postgres, url, listed.indexed())] == [400]
    assert share_of_best_found(listed, embedder, phrases[2500:2900], queries) >= 0.98
