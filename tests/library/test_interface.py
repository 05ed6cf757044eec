"""`import phrasevec`, as a notebook or an application uses it."""

import doctest
import pickle
import re
import subprocess
import sys
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import phrasevec
from tests.lists import titles
from tests.service.phrase_requests import COMPOSERS, vectors

TEXTS = ["head chef", "weldr", "the old truck driver", "C++ (senior)", "東京"]


@pytest.mark.parametrize("composer", COMPOSERS)
@pytest.mark.parametrize("normalize", [True, False])
def test_vectors_are_those_of_the_service(model, server, composer, normalize):
    encoded = model.encode(TEXTS, composer, normalize)
    assert (encoded.dtype, encoded.shape) == (np.float32, (len(TEXTS), model.dim))
    np.testing.assert_allclose(encoded, vectors(server, TEXTS, composer=composer, normalize=normalize), atol=1e-5)
    np.testing.assert_allclose(model.encode(TEXTS[0], composer, normalize), encoded[0], atol=1e-5, strict=True)


@pytest.mark.parametrize(
    "column",
    [tuple, iter, np.array, pl.Series, pd.Index, pd.Categorical, lambda texts: pd.Series(texts, range(9999, 6999, -1))],
)
def test_any_iterable_of_strings_is_a_column(model, column):
    texts = titles(3000)
    np.testing.assert_array_equal(model.encode(column(texts), "add"), model.encode(texts, "add"))


def test_no_texts_give_empty_results(model):
    assert model.encode([]).shape == (0, model.dim)
    assert model.similarity([], TEXTS).shape == (0, len(TEXTS))
    assert model.nearest([], TEXTS) == []
    assert model.nearest(["chef"], []) == [[]]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        *((missing, "empty") for missing in ("", " \u200b", None, float("nan"), np.float32("nan"), pd.NA)),
        (7, "not int"),
        (10**400, "not int"),
        (b"chef", "not bytes"),
        (["head", "chef"], "not list"),
        ("caf\udce9", "surrogate"),
        ("word " * 257, "257 tokens"),
        ("a" * 5000, "5,000 characters"),
    ],
    ids=lambda value: repr(value)[:12],
)
def test_a_bad_value_is_a_value_error_that_names_its_row(model, value, cause):
    column = [*["chef"] * 1500, value, "cook", "", "word " * 300, "a" * 6000]
    for argument, call in {
        "texts": lambda: model.encode(column),
        "others": lambda: model.similarity("chef", column),
        "candidates": lambda: model.nearest("chef", column),
    }.items():
        with pytest.raises(ValueError, match=rf"^{argument}\[1500\]: .*{cause}") as raised:
            call()
        assert pickle.loads(pickle.dumps(raised.value)).param == f"{argument}[1500]"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda model: model.encode(pd.DataFrame({"title": TEXTS})), "one of its columns"),
        (lambda model: model.encode(pl.DataFrame({"title": TEXTS})), "one of its columns"),
        (lambda model: model.encode({"title": TEXTS}), "one of its columns"),
        (lambda model: model.encode(None), "not NoneType"),
        (lambda model: model.encode(np.array("dog")), "not ndarray"),
        (lambda model: model.encode(TEXTS, ["add"]), "choose from gated"),
        (lambda model: model.encode([], "bert"), "choose from gated"),
        (lambda model: model.nearest("chef", k=0), "k: "),
        (lambda model: model.explain(TEXTS), "one string"),
        (lambda model: model.explain(""), "text: the phrase is empty"),
    ],
)
def test_a_bad_argument_is_told_its_cause(model, call, cause):
    with pytest.raises(phrasevec.InputError, match=cause):
        call(model)


def test_a_bad_folder_is_a_model_error(tmp_path):
    with pytest.raises(phrasevec.ModelError, match=r"manifest\.json is missing"):
        phrasevec.load(str(tmp_path))


def test_similarity_nearest_and_explain_agree_with_the_service(model, server):
    scores = [server.post("/similarity", source=text, candidates=TEXTS)["scores"] for text in TEXTS[:2]]
    np.testing.assert_allclose(model.similarity(TEXTS[:2], TEXTS), scores, atol=1e-5)
    for searched in ({}, {"candidates": TEXTS}):
        results = server.post("/nearest", queries=["cook", "lorry driver"], k=3, **searched)["results"]
        expected = [[pytest.approx(neighbor, abs=1e-5) for neighbor in result["neighbors"]] for result in results]
        assert model.nearest(["cook", "lorry driver"], k=3, **searched) == expected
    (result,) = server.post("/compose", phrases=[TEXTS[2]], explain=True)["results"]
    assert model.explain(TEXTS[2]) == [pytest.approx(token, abs=1e-5) for token in result["tokens"]]


def test_threads_share_a_model(model):
    def work(seed):
        texts = [*titles(300, seed), f"zxqvw{seed} weldr"]
        return model.encode(texts, COMPOSERS[seed % 4]).tolist(), model.nearest(texts[:5], texts, k=2)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(16))) == list(map(work, range(16)))


def test_a_long_column_takes_little_more_memory_than_its_vectors(model):
    texts = titles(4000)
    tracemalloc.start()
    try:
        encoded = model.encode((text for _ in range(25) for text in texts), "add")
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert len(encoded) == 100_000
    assert peak < 1.2 * encoded.nbytes


def test_a_pickled_model_loads_its_folder_again(tiny_model):
    model = phrasevec.load(tiny_model)
    assert pickle.loads(pickle.dumps(model)).id == model.id != phrasevec.load().id


def test_it_works_with_no_home_beside_a_callers_own_modules_and_draws_a_bar(tmp_path):
    for name in ("service", "training"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('the wrong module was imported')")
    program = """
import pwd, time
def no_such_user(uid): raise KeyError(uid)
pwd.getpwuid = no_such_user
import phrasevec
def slowly():
    yield "head chef"
    time.sleep(1.2)
    yield "cook"
model = phrasevec.load()
print(model.encode(slowly(), progress=True).shape, model.nearest("chef", ["tax", "cook"])[0][0]["text"])
"""
    finished = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, env={}, capture_output=True, text=True)
    assert finished.stdout == "(2, 256) cook\n", finished.stderr
    assert "Encoding texts" in finished.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["service.py", "training.py"]


@pytest.mark.parametrize(
    ("name", "least"), [("python.md", 6), ("reading.md", 2), ("papers.md", 4), ("architecture.md", 2)]
)
def test_the_examples_in_the_manual_give_the_output_shown(name, least):
    page = (Path(__file__).parents[2] / "docs" / name).read_text(encoding="utf-8")
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    test = doctest.DocTestParser().get_doctest(examples, {}, name, None, 0)
    failed, attempted = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(test)
    assert (failed, attempted >= least) == (0, True)
