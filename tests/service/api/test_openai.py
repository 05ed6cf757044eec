"""/v1, through the official client."""

import numpy as np
import openai
import pytest

from tests.lists import titles


@pytest.fixture(scope="module")
def client(server):
    with openai.OpenAI(base_url=f"{server.url}/v1", api_key="unused", max_retries=0) as opened:
        yield opened


def composed(server, phrases, **options):
    return [result["vector"] for result in server.post("/compose", phrases=phrases, **options)["results"]]


@pytest.mark.parametrize("options", [{}, {"encoding_format": "float"}], ids=["base64", "float"])
def test_vectors_are_those_of_compose(server, client, options):
    texts = titles(600)  # more than one batch
    reply = client.embeddings.create(model="text-embedding-3-small", input=texts, user="someone", **options)
    assert [one.index for one in reply.data] == list(range(len(texts)))
    np.testing.assert_allclose([one.embedding for one in reply.data], composed(server, texts), atol=1e-5)
    assert reply.usage.prompt_tokens == reply.usage.total_tokens == 3 * len(texts)


def test_a_listed_model_selects_its_composer(server, client):
    info = server.client.get("/info").json()
    assert [model.id for model in client.models.list()] == [info["name"], *info["composers"]]
    for composer in info["composers"]:
        reply = client.embeddings.create(model=composer, input="fight war", dimensions=info["dim"], extra_body={"x": 1})
        expected = composed(server, ["fight war"], composer=composer)
        np.testing.assert_allclose([one.embedding for one in reply.data], expected, atol=1e-5)
        assert reply.model == info["model"]


def test_a_model_can_be_retrieved(server, client):
    listed, served = list(client.models.list()), server.client.get("/info").json()["model"]
    assert [client.models.retrieve(model.id) for model in listed] == listed
    assert client.models.retrieve(served).id == served
    with pytest.raises(openai.NotFoundError, match="choose from"):
        client.models.retrieve("someone/else")


@pytest.mark.parametrize("tokens", [[1, 2], [[1, 2], [3]]])
def test_token_ids_are_refused_with_the_remedy(client, tokens):
    with pytest.raises(openai.BadRequestError, match="check_embedding_ctx_length=False"):
        client.embeddings.create(model="any", input=tokens)


def test_other_dimensions_are_refused(client):
    with pytest.raises(openai.BadRequestError) as refused:
        client.embeddings.create(model="any", input="cook", dimensions=3)
    assert refused.value.param == "dimensions"


@pytest.mark.parametrize(
    ("texts", "param"), [("", "input[0]"), (["cook", 1], "input[1]"), ([], "input"), (["a"] * 2049, "input")]
)
def test_bad_input_is_named(client, texts, param):
    with pytest.raises(openai.UnprocessableEntityError) as refused:
        client.embeddings.create(model="any", input=texts)
    assert refused.value.param == param
