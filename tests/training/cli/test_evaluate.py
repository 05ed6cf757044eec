import shutil

import numpy as np
import pytest
from scipy import stats

from phrasevec.arrays import cosines
from phrasevec.embedder import Embedder
from phrasevec.text.phrase import Arcs, Phrase
from tests.training.measuring import ADJECTIVES, NOUNS, rated_pairs, report, train, write_benchmarks
from training.evaluation.benchmarks import mitchell_lapata, turney
from training.evaluation.published_parses import read_published_parses

TEN = ["ML-AN", "ML-NN", "ML-VO", "BiRD", "KS14", "PPDB-rated", "Turney-5", "Turney-10", "SemEval", "PPDB-MRR"]


@pytest.fixture(scope="module")
def benchmarks(tmp_path_factory):
    return write_benchmarks(tmp_path_factory.mktemp("benchmarks"))


@pytest.fixture
def own_copy(benchmarks, tmp_path):
    return shutil.copytree(benchmarks, tmp_path / "benchmarks")


@pytest.fixture(scope="module")
def scored(tiny_model, benchmarks):
    return report("evaluate", "--model", tiny_model, "--benchmarks", benchmarks, "--composer", "dependency,add")


def by_name(found):
    return {result["name"]: result for result in found["results"]}


def correlation(model, composer, pairs, measure=stats.spearmanr):
    left, right, ratings = zip(*pairs, strict=True)
    embedder = Embedder.load(model)
    scores = cosines(embedder.embed(left, composer), embedder.embed(right, composer))
    return pytest.approx(100 * measure(scores.round(6), np.array(ratings, float))[0], abs=0.1)


def test_every_figure_has_an_interval_and_the_score_is_the_mean_of_ten(scored):
    results = by_name(scored)
    assert list(results) == [*TEN, "Turney-MRR", "score"]
    for composer in ("dependency", "add"):
        estimates = {name: result["scores"][composer] for name, result in results.items()}
        assert all(estimate["low"] <= estimate["value"] <= estimate["high"] for estimate in estimates.values())
        assert estimates["score"]["value"] == pytest.approx(np.mean([estimates[n]["value"] for n in TEN]), abs=0.01)
    assert results["Turney-10"]["scores"]["add"]["value"] == pytest.approx(
        results["Turney-5"]["scores"]["add"]["value"] / 2, abs=0.01
    )


def test_verb_object_rows_are_turned_round_and_bird_takes_pearson(scored, tiny_model, benchmarks):
    rows = [
        line.split()
        for line in (benchmarks / "ml2010/mitchell_data.txt").read_text().splitlines()
        if "verbobjects" in line
    ]
    pairs = [(f"{row[4]} {row[3]}", f"{row[6]} {row[5]}", row[7]) for row in rows]
    assert by_name(scored)["ML-VO"]["scores"]["dependency"]["value"] == correlation(tiny_model, "dependency", pairs)
    rows = [line.split("\t") for line in (benchmarks / "bird/BiRD.txt").read_text().splitlines()[1:]]
    pairs = [(row[1], row[2], row[6]) for row in rows]
    assert by_name(scored)["BiRD"]["scores"]["add"]["value"] == correlation(tiny_model, "add", pairs, stats.pearsonr)


def test_coverage_is_the_share_of_items_with_no_unknown_word(scored):
    assert [(by_name(scored)[name]["items"], by_name(scored)[name]["coverage"]) for name in ("PPDB-rated", "KS14")] == [
        (20, 95),
        (20, 100),
    ]


def test_the_parser_is_scored_against_each_phrases_type(scored, tiny_model, own_copy):
    path = own_copy / "ml2010/mitchell_data.txt"
    path.write_text(
        path.read_text()
        .replace("adjectivenouns", "@")
        .replace("compoundnouns", "adjectivenouns")
        .replace("@", "compoundnouns")
    )
    swapped = report(
        "evaluate", "--model", tiny_model, "--benchmarks", own_copy, "--only", "ml-an", "--composer", "add"
    )
    assert scored["parser"]["scores"]["parser"]["value"] > 90
    assert 25 < swapped["parser"]["scores"]["parser"]["value"] < 40


def test_dev_reads_no_test_file(tiny_model, own_copy):
    for path in [
        *own_copy.rglob("*test*"),
        *(next((own_copy / name).iterdir()) for name in ("ml2010", "bird", "ks2014")),
    ]:
        path.unlink()
    found = report("evaluate", "--model", tiny_model, "--benchmarks", own_copy, "--split", "dev", "--composer", "add")
    results = by_name(found)
    assert (found["skipped"], found["parser"], results["score"]["measure"]) == ({}, None, "mean of 9")
    assert (results["jobs"]["items"], results["joins"]["scores"]["add"]["value"]) == (40, 100)


def test_the_table_shows_the_same_figures_and_skips_what_is_missing(scored, tiny_model, own_copy):
    for name in ("bird", "turney2012", "semeval2013", "ppdb-bigram"):
        shutil.rmtree(own_copy / name)
    for path in own_copy.rglob("*.txt"):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    lines = train("evaluate", "--model", tiny_model, "--benchmarks", own_copy, "--composer", "add").splitlines()
    figure = "{value:.1f} [{low:.1f},{high:.1f}]".format(**by_name(scored)["KS14"]["scores"]["add"])
    assert f"KS14 Spearman 20 100.0% {figure}" in [" ".join(line.split()) for line in lines]
    assert f"BiRD was skipped: {own_copy / 'bird/BiRD.txt'} is missing" in lines
    assert not any(line.startswith("score") for line in lines)


@pytest.mark.parametrize(
    ("name", "file", "line", "cause"),
    [
        ("KS14", "ks2014/svo_diff_emnlp2013_turk.txt", "01 dog bite man 7", "line 22: expected 8 fields"),
        ("PPDB-rated", "annotated-ppdb/ppdb_test.txt", "a|||b|||nan", "line 21: 'nan' is not a rating"),
        ("Turney-5", "turney2012/jair.test", "wild\tJJ", "line 217: expected a record of 9 lines"),
    ],
)
def test_a_broken_benchmark_is_told_its_line(tiny_model, own_copy, name, file, line, cause):
    (own_copy / file).write_text((own_copy / file).read_text() + line)
    with pytest.raises(SystemExit, match=f"{file}, {cause}"):
        train("evaluate", "--model", tiny_model, "--benchmarks", own_copy, "--only", name)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ([], "give either --benchmarks FOLDER or --pairs FILE"),
        (["--benchmarks", "."], "no test benchmarks in .; expected files such as"),
        (["--benchmarks", ".", "--only", "BiRD"], "BiRD.txt is missing"),
        (["--benchmarks", ".", "--only", "MEN"], "no test benchmark is called 'MEN'; choose from ML-AN"),
        (["--benchmarks", ".", "--composer", "bert"], "choose from dependency, fct, add"),
        (["--pairs", "absent.csv"], "absent.csv: No such file"),
    ],
)
def test_a_bad_flag_gets_one_line(tiny_model, tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=f"^error: .*{cause}"):
        train("evaluate", "--model", tiny_model, *flags)


def test_a_users_rated_pairs(tiny_model, tmp_path):
    pairs, path = rated_pairs(40, ADJECTIVES, NOUNS), tmp_path / "[bold]mine.csv"
    path.write_text("A;B;Score\n" + "".join(f"{left};{right};{rating},0\n" for left, right, rating in pairs))
    spearman, pearson = report("evaluate", "--model", tiny_model, "--pairs", path)["results"]
    assert list(spearman["scores"]) == ["dependency", "fct", "add"]
    assert spearman["scores"]["fct"]["value"] == correlation(tiny_model, "fct", pairs)
    assert pearson["scores"]["fct"]["value"] == correlation(tiny_model, "fct", pairs, stats.pearsonr)
    assert "[bold]mine.csv" in train("evaluate", "--model", tiny_model, "--pairs", path, "--composer", "add")


def test_two_models_are_compared_with_a_paired_interval(tiny_model, benchmarks, scored):
    flags = "--model", tiny_model, "--against", tiny_model, "--benchmarks", benchmarks
    found = report("evaluate", *flags, "--composer", "dependency,add")
    assert found["against"] == found["model"]
    for result, alone in zip(found["results"], scored["results"], strict=True):
        first, second, gap = result["scores"].values()
        assert (first, second) == (alone["scores"]["dependency"], alone["scores"]["add"])
        assert gap["value"] == pytest.approx(first["value"] - second["value"], abs=0.01)
    (same,) = report("evaluate", *flags, "--only", "BiRD")["results"]
    assert same["scores"]["difference"] == {"value": 0, "low": 0, "high": 0}


def test_the_papers_way_takes_dot_products_of_the_files_own_parses(tiny_model, benchmarks):
    flags = "--benchmarks", benchmarks, "--only", "ML-VO", "--dot-product", "--published-parses"
    (found,) = report("evaluate", "--model", tiny_model, *flags)["results"]
    pairs, model = mitchell_lapata(benchmarks, "verbobjects"), Embedder.load(tiny_model)
    left, right = (
        model.embed(Phrase(pair[side].split(), ["VERB", "NOUN"], Arcs([0, 0], ["root", "obj"])) for pair in pairs)
        for side in (0, 1)
    )
    expected = stats.spearmanr(np.vecdot(left, right).round(5), [pair.rating for pair in pairs])[0]
    assert found["scores"]["dependency"]["value"] == pytest.approx(100 * expected, abs=0.1)
    parses = read_published_parses(benchmarks)
    phrase = turney(benchmarks, "test")[0].phrase
    assert (parses[phrase].tags, parses[" ".join(phrase.split()[::-1])].tags) == (("ADJ", "NOUN"), ("NOUN", "ADJ"))
