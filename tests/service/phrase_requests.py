"""Requests and replies that the tests of the phrase routes share."""

import numpy as np
from hypothesis import strategies as st

from phrasevec.text.tokeniser import tokenise

COMPOSERS = ["gated", "dependency", "fct", "add"]
_PLAIN = ["the", "of", "and", "red", "old", "large", "dog", "man", "house", "river", "tax", "bites", "wrote", "quickly"]
WORDS = [*_PLAIN, "C++", "3.14", "isn't", ",", "-", "zxqvw", "Ünïcödé", "東京", "🙂"]

phrases = st.lists(st.sampled_from(WORDS), min_size=1, max_size=9).map(" ".join)
any_text = st.text(min_size=1, max_size=40).filter(tokenise)


def vectors(server, phrases, **options):
    return np.array([result["vector"] for result in server.post("/compose", phrases=phrases, **options)["results"]])


def parse(*tokens):
    """Each token is `text`, `text pos` or `text pos head relation`."""
    fields = [dict(zip(("text", "pos", "head", "relation"), token.split(), strict=False)) for token in tokens]
    return {"tokens": [token | {"head": int(token["head"])} if "head" in token else token for token in fields]}


def error_of(reply, status):
    """The error in a reply, once it is known to have the promised status and shape."""
    assert reply.status_code == status, reply.text
    assert reply.headers["content-type"] == "application/json"
    assert list(reply.json()) == ["error"]
    error = reply.json()["error"]
    assert set(error) == {"message", "type", "param", "code"}
    assert 10 < len(error["message"]) < 400
    return error
