"""A released recipe with teachers, at toy size. A sum of random word vectors stands in for the transformer."""

import json
import sys
from itertools import product
from types import SimpleNamespace
from unittest.mock import patch
from zlib import crc32

import numpy as np
import pytest
import spacy

from phrasevec.arrays import unit
from phrasevec.embedder import Embedder
from tests.training.measuring import ADJECTIVES, NOUNS, train, write_benchmarks
from training.evaluation.benchmarks import dev_and_test_texts, mitchell_lapata

RECIPE = """
method = "distil"
name = "toy"
corpus_files = ["{corpus}"]
benchmarks = "benchmarks"
lexicon_phrases = 50
parser_shards = 1
teachers = [{{ model = "stand-in" }}]
space = {{ dim = 16, static_vectors = "{static}" }}
words = {{ count = 400, spelling_rows = 500, clusters = 8 }}
paraphrases = [{{ files = ["pairs.txt"], taught = 1000 }}]
phrases = {{ mined = {{ noun = 500, verb-object = 500 }}, fragments = 200, reversed = 50, one_word = 50, joined = 50 }}
parser = {{ epochs = 2, batch = 128, width = 16 }}
composers = [
    {{ name = "gated", kind = "gated", size = 16, word_pace = 0.3, batch = 64, losses = {losses} }},
    {{ name = "dependency", kind = "dependency", size = 4, batch = 64, losses = {losses} }},
    {{ name = "fct", kind = "fct", size = 100, batch = 64 }},
    {{ name = "add", kind = "add" }},
]
"""
LOSSES = "{ paraphrases = 0.1, one_word = 0.1, order = 0.1 }"


def random_vector(word):
    return np.random.default_rng(crc32(word.encode())).standard_normal(24, np.float32)


def build(folder):
    """The texts that the teacher was asked about. It gives the last word of each three times the weight."""
    asked = []

    def teacher(texts, model, precision):
        asked.extend(texts)
        words = (text.split() for text in texts)
        return np.array([sum(map(random_vector, each)) + 2 * random_vector(each[-1]) for each in words], np.float16)

    places = "--data", folder, "--cache", folder / "cache", "--out", folder / "model"
    with patch("training.words.teachers.encoding.encode_shard", teacher):
        train("build", "--recipe", folder / "recipe.toml", "--workers", 1, *places)
    return asked


@pytest.fixture(scope="module")
def built(toy_corpus, tmp_path_factory):
    folder = tmp_path_factory.mktemp("distil")
    benchmarks = write_benchmarks(folder / "benchmarks")
    questions = benchmarks / "ppdb-bigram/ppdb.xxl.b2u.train"
    questions.write_text(
        "".join(f"{a}\tJJ\n{n}\tNN\n{n}\n" for a, n in product(ADJECTIVES[0], NOUNS[1] + NOUNS[2]))
        + questions.with_suffix(".test").read_text()
    )
    scored = [pair.left.split() for pair in mitchell_lapata(benchmarks, "adjectivenouns")]
    leaks = [f"{noun.upper()}  {adjective}|||the {noun}\n" for adjective, noun in scored]
    (folder / "pairs.txt").write_text("".join(leaks + [f"a {noun}|||the {noun}\n" for noun in NOUNS[0]]))
    static = spacy.blank("xx")
    for word in (word for topic in NOUNS + ADJECTIVES for word in topic):
        static.vocab.set_vector(word, random_vector(word))
    static.to_disk(folder / "static")
    (folder / "recipe.toml").write_text(RECIPE.format(corpus=toy_corpus, static=folder / "static", losses=LOSSES))
    return SimpleNamespace(folder=folder, asked=build(folder), embedder=Embedder.load(folder / "model"))


def test_no_scored_phrase_is_taught_in_any_case_or_order(built):
    scored = {tuple(sorted(text.lower().split())) for text in dev_and_test_texts(built.folder / "benchmarks")}
    taught = {tuple(sorted(text.split())) for text in built.asked if " " in text}
    assert len(taught) > 300
    assert not taught & scored


@pytest.mark.parametrize("composer", ["gated", "dependency", "fct"])
def test_a_composer_learns_what_the_teacher_stresses(built, composer):
    adjectives, nouns = zip(*product(ADJECTIVES[3], NOUNS[3]), strict=True)
    phrases = list(map(" ".join, zip(adjectives, nouns, strict=True)))

    def leaning(name):
        composed, first, last = (unit(built.embedder.embed(texts, name)) for texts in (phrases, adjectives, nouns))
        return (composed * (last - first)).sum(axis=1).mean()

    assert leaning(composer) > leaning("add") + 0.05


def test_a_second_build_asks_nothing_and_gives_the_same_model(built):
    for stage in (built.folder / "cache/stages").iterdir():
        stage.unlink()
    assert build(built.folder) == []
    assert Embedder.load(built.folder / "model").fingerprint == built.embedder.fingerprint


def test_another_precision_is_asked_again(built):
    recipe = built.folder / "recipe.toml"
    recipe.write_text(recipe.read_text().replace('"stand-in"', '"stand-in", precision = "bfloat16"'))
    assert sorted(build(built.folder)) == sorted(built.asked)


def test_a_teachers_words_take_the_papers_objectives(built):
    recipe = built.folder / "recipe.toml"
    recipe.write_text(recipe.read_text().replace(LOSSES, "{ nce = 1, hierarchical = 1, ranking = 1, softmax = 1 }"))
    build(built.folder)
    (curve,) = json.loads((built.folder / "model/training.json").read_text())["curves"]["gated"]
    assert curve["objectives"] == ["cosine", "nce", "hierarchical", "ranking", "softmax"]
    assert curve["losses"][-1] < curve["losses"][0]


def test_a_missing_teacher_names_its_extra(built, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "wordfreq", None)
    places = "--data", built.folder, "--cache", tmp_path, "--out", tmp_path / "model"
    with pytest.raises(SystemExit, match="install phrasevec with its `teacher` extra"):
        train("build", "--recipe", built.folder / "recipe.toml", "--workers", 1, *places)
