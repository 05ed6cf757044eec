import base64
import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.service.phrase_requests import COMPOSERS, WORDS, any_text, parse, phrases, vectors


def close(left, right):
    return np.allclose(left, right, rtol=0, atol=1e-5)


def test_the_reply_names_its_model_and_holds_unit_vectors(server):
    info, reply = server.client.get("/info").json(), server.post("/compose", phrases=["medicinal products", "dog"])
    assert reply["model"] == f"{info['name']}@{info['fingerprint']}"
    assert (reply["composer"], reply["dim"], reply["warnings"]) == (info["default_composer"], info["dim"], [])
    assert [set(result) for result in reply["results"]] == [{"vector", "unknown", "read_as"}] * 2
    found = np.array([result["vector"] for result in reply["results"]])
    assert found.shape == (2, info["dim"])
    assert close(np.linalg.norm(found, axis=1), 1)


def test_without_normalize_add_is_the_sum_of_the_words(server):
    red, house, both = vectors(server, ["red", "house", "red house"], composer="add", normalize=False)
    assert close(both, red + house)
    assert close(vectors(server, ["red house"], composer="add"), both / np.linalg.norm(both))


def test_base64_is_little_endian_float32(server):
    results = server.post("/compose", phrases=["red house", "dog"], encoding="base64")["results"]
    decoded = [np.frombuffer(base64.b64decode(result["vector"]), "<f4") for result in results]
    assert np.array_equal(decoded, vectors(server, ["red house", "dog"]).astype(np.float32))


def test_composers_differ_on_a_phrase_and_agree_on_a_word(server):
    found = np.array([vectors(server, ["dog", "the dog bites a man"], composer=name) for name in COMPOSERS])
    assert close(found[:, 0], found[0, 0])
    assert not any(close(found[i, 1], found[j, 1]) for i in range(len(found)) for j in range(i))
    assert server.post("/compose", phrases=["dog"], composer="fct")["composer"] == "fct"


@pytest.mark.parametrize(
    ("plain", "dressed"),
    [
        ("red house", "RED House"),
        ("red house", " \tred \n\u00a0 house\u3000"),
        ("red house", "re\u200bd \u200dhou\u00adse\ufeff"),
        ("café society", unicodedata.normalize("NFD", "CAFÉ society")),
        ("office 365", "ｏﬃce ３６５"),
        ('the dog\'s "bone"', "the dog’s “bone”"),
        ("ボール", "ﾎﾞｰﾙ"),
    ],
)
def test_typography_does_not_change_a_vector(server, plain, dressed):
    assert close(*vectors(server, [plain, dressed]))


def test_what_looks_alike_but_means_another_thing_stays_apart(server):
    found = vectors(server, ["C", "C++", "C#", "ボール", "ポール", "ホール"])
    assert (found @ found.T)[np.triu_indices(len(found), 1)].max() < 0.99


def test_unknown_words_are_listed_once_in_order(server):
    results = server.post("/compose", phrases=["Zxqvw dog qqqjk zxqvw", "red house"])["results"]
    assert [result["unknown"] for result in results] == [["zxqvw", "qqqjk"], []]


@settings(max_examples=15)
@given(
    st.sampled_from(["qxzjk", "жщъыэ", "ξψζθφ", "鬱齉爨灪龘", "ڜڞڠڦڬ"]).flatmap(
        lambda letters: st.sets(st.text(letters, min_size=6, max_size=12), min_size=2, max_size=20)
    )
)
def test_different_unknown_words_never_score_one(server, words):
    found = vectors(server, sorted(words))
    assert (found @ found.T)[np.triu_indices(len(found), 1)].max() < 0.999


@settings(max_examples=25)
@given(st.lists(any_text, min_size=1, max_size=12), st.sampled_from(COMPOSERS))
def test_no_vector_is_zero_or_nan(server, texts, composer):
    assert close(np.linalg.norm(vectors(server, texts, composer=composer).astype(float), axis=1), 1)


@pytest.mark.parametrize("composer", COMPOSERS)
def test_the_longest_phrase_has_a_vector(server, composer):
    chain = parse(*(f"dog NOUN {head} compound" for head in range(256)))
    found = vectors(server, [" ".join(["dog"] * 256), "x" * 4096, chain], composer=composer)
    assert close(np.linalg.norm(found, axis=1), 1)


@settings(max_examples=12)
@given(st.lists(phrases, min_size=2, max_size=8), st.sampled_from(COMPOSERS))
def test_batched_equals_single(server, texts, composer):
    singly = [vectors(server, [text], composer=composer)[0] for text in texts]
    assert close(vectors(server, texts, composer=composer), singly)


def test_a_request_of_several_batches_keeps_its_order(server, embedder):
    rng = random.Random(0)
    texts = [" ".join(rng.choices(WORDS, k=rng.choice([1, 2, 3, 8, 40]))) for _ in range(400)]
    singly = np.vstack([embedder.embed([text]) for text in texts])
    assert close(vectors(server, texts), singly / np.linalg.norm(singly, axis=1, keepdims=True))


def test_concurrent_callers_each_get_their_own_vectors(server):
    rng = random.Random(1)
    asked = [
        ([" ".join(rng.choices(WORDS, k=rng.randint(1, 5))) for _ in range(rng.randint(1, 4))], rng.choice(COMPOSERS))
        for _ in range(64)
    ]

    def ask(request):
        return vectors(server, request[0], composer=request[1])

    with ThreadPoolExecutor(16) as pool:
        together = list(pool.map(ask, asked))
    assert close(np.vstack(together), np.vstack([ask(request) for request in asked]))


def test_tokens_without_a_parse_are_parsed_like_a_string(server):
    assert close(*vectors(server, ["dog bites man", parse("Dog", "bites", "MAN")], composer="dependency"))


def test_tokens_are_not_split_again(server):
    (result,) = server.post("/compose", phrases=[parse("東京", "red-house")], explain=True)["results"]
    assert [token["text"] for token in result["tokens"]] == ["東京", "red-house"]


@pytest.mark.parametrize("composer", ["gated", "dependency", "fct"])
def test_a_callers_parse_overrules_the_parser(server, composer):
    as_verb, as_noun = parse("fight VERB 0 root", "war NOUN 1 dobj"), parse("fight NOUN 2 compound", "war NOUN 0 root")
    assert not close(*vectors(server, [as_verb, as_noun], composer=composer))


@pytest.mark.parametrize(
    ("relation", "same_as", "warned"),
    [("obj", "dobj", False), ("dobj:odd", "dobj", True), ("obj:odd", "dobj", True), ("novel", "unheard", True)],
)
def test_a_relation_falls_back_by_alias_then_subtype_then_to_the_shared_matrix(server, relation, same_as, warned):
    def ask(name):
        return server.post(
            "/compose", phrases=[parse("fight VERB 0 root", f"war NOUN 1 {name}")], composer="dependency"
        )

    reply, twin, other = ask(relation), ask(same_as), ask("pobj")
    assert reply["results"] == twin["results"] != other["results"]
    assert [relation in warning for warning in reply["warnings"]] == [True] * warned


def test_an_unknown_tag_is_warned_of_once(server):
    (warning,) = server.post("/compose", phrases=[parse("red JJ", "old JJ", "house NOUN")] * 2)["warnings"]
    assert "'JJ'" in warning


def test_a_weight_is_how_far_the_vector_moves_without_the_word(server):
    words = ["the", "old", "red", "house"]
    (result,) = server.post("/compose", phrases=[" ".join(words)], explain=True)["results"]
    without = vectors(server, [" ".join(words[:i] + words[i + 1 :]) for i in range(len(words))])
    moves = np.linalg.norm(without - result["vector"], axis=1)
    assert close([token["weight"] for token in result["tokens"]], moves / moves.sum())


@settings(max_examples=20)
@given(st.lists(phrases, min_size=1, max_size=5), st.sampled_from(COMPOSERS))
def test_an_explanation_is_a_parse_that_can_be_sent_back(server, texts, composer):
    results = server.post("/compose", phrases=texts, composer=composer, explain=True)["results"]
    assert close([sum(token["weight"] for token in result["tokens"]) for result in results], 1)
    parses = [{"tokens": result["tokens"]} for result in results]
    again = server.post("/compose", phrases=parses, composer=composer, explain=True)
    assert again["warnings"] == []
    assert close([result["vector"] for result in again["results"]], vectors(server, texts, composer=composer))
    assert close([result["vector"] for result in results], vectors(server, texts, composer=composer))
