"""A build never hands over a useless model in silence."""

import json
import random
import re

import numpy as np
import pytest

from phrasevec.arrays import cosines
from phrasevec.embedder import Embedder
from tests import treebank
from tests.training.recipes import MINIMAL, QUICK, WORDS, composer, write, write_vectors

COUNTS = 'words = { source = "counts" }'
ADD = '[[composers]]\nname = "add"\nkind = "add"'


def test_a_sound_build_reports_its_figures_and_no_warning(run, tmp_path):
    printed = run([MINIMAL, COUNTS, composer("fct", "targets")])
    assert "warning" not in printed.err
    assert all(part in printed.out for part in ("Spread:", "Coverage: 100.0%", "against add", "Neighbours:"))
    checks = json.loads((tmp_path / "model/training.json").read_text())["checks"]
    model = Embedder.load(tmp_path / "model")
    assert list(model.composers) == ["fct"]
    words = model.embed(model.vocabulary.words)
    different = ~np.eye(len(words), dtype=bool)
    assert checks["word_mean_cosine"] == pytest.approx(cosines(words[:, None], words)[different].mean(), abs=0.001)
    assert checks["composers"]["add"]["same_sentence"] > 80
    assert all(len(found) == 3 and query not in found for query, found in checks["neighbours"].items())


def test_a_default_composer_that_is_clearly_worse_gives_way_to_add(run, tmp_path):
    untrained = composer("dependency", "targets", epochs=1, rate=1e-6).replace("steps", 'start = "thesis"\nsteps')
    printed = run([MINIMAL, COUNTS, untrained], "--json")
    found, model = json.loads(printed.out), Embedder.load(tmp_path / "model")
    assert "warning: dependency is clearly worse than add on held-out phrases, so add is now" in printed.err
    assert (found["default_composer"], model.choose(None), list(model.composers)) == (
        "add",
        "add",
        ["dependency", "add"],
    )
    assert found["checks"]["composers"]["dependency"]["against_add"]["high"] < 0
    assert len(found["warnings"]) == 1


@pytest.mark.parametrize(
    ("mean", "warning"), [(9, "the words are nearly all alike"), (0, "hardly tell phrases of one")]
)
def test_useless_word_vectors_get_a_warning_and_still_a_folder(run, tmp_path, mean, warning):
    vectors = write_vectors(tmp_path / "glove.txt", np.random.default_rng(0).normal(mean, 1, (len(WORDS), 200)))
    printed = run([MINIMAL, ADD], "--vectors", vectors)
    assert warning in printed.err
    assert Embedder.load(tmp_path / "model").dim == 200


def test_the_thesis_recipe_keeps_good_vectors_useful_with_little_text(run, tmp_path):
    """Forty sentences cannot fill a matrix of 128 by 64."""
    rng = np.random.default_rng(0)
    centres = {
        word: centre
        for words, centre in zip(treebank.TOPICS.values(), rng.normal(size=(4, 64)), strict=True)
        for word in " ".join(words).split()
    }
    rows = [centres.get(word, centres.get(word[:-1], 0)) + rng.normal(size=64) for word in WORDS]
    flags = "--vectors", write_vectors(tmp_path / "glove.txt", rows)
    run(['extends = "thesis"', QUICK], *flags, corpus=write(tmp_path / "few.conllu", [treebank.conllu(40)]))
    model, phrases = Embedder.load(tmp_path / "model"), ["feed the hungry goat", "a ripe lemon near the kitchen"]
    assert model.choose(None) == "dependency"
    assert cosines(model.embed(phrases), model.embed(phrases, "add")).min() > 0.8


def test_a_corpus_of_shuffled_words_is_not_taken_for_a_good_one(run, tmp_path):
    """Each noun occurs a few times, so its vector remembers its sentences, though they mean nothing."""
    rng = random.Random(0)
    text = re.sub(
        r"\t\w+\t\w+\t(NOUN|ADJ|VERB)",
        lambda found: f"\tw{(n := rng.randrange(900))}\tw{n}\t{found[1]}",
        treebank.conllu(),
    )
    printed = run([MINIMAL, COUNTS, ADD], corpus=write(tmp_path / "salad.conllu", [text]))
    assert "warning: the corpus is too small to tell whether the word vectors mean anything" in printed.err


def test_a_collapsed_composer_is_named_whatever_it_is_called_and_with_no_corpus(run, tiny_model, tmp_path):
    collapsing = composer("rnn", "binary", name="add", rate=3, epochs=10)
    all_alike = [f"{phrase},{noun} {noun},1" for phrase, _ in treebank.PARAPHRASES for noun in ("dog", "tax", "car")]
    flags = "--pairs", write(tmp_path / "pairs.csv", [*all_alike, "dog,tax,0"])
    printed = run([MINIMAL, collapsing], *flags, "--model", tiny_model, corpus=None)
    assert "warning: add makes phrases nearly all alike" in printed.err
    assert "warning: the composers were not checked on held-out phrases" in printed.err
    run([MINIMAL, COUNTS, collapsing], *flags)
    model = Embedder.load(tmp_path / "model")
    assert (list(model.composers), model.choose(None)) == (["add", "plain-sum"], "plain-sum")
