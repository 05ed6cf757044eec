"""The peers, each behind the least FastAPI that answers /compose as phrasevec does.

They run on the event loop, which is fastest on one core, and have no limits, queue or metrics to pay for.
"""

import sys
from binascii import b2a_base64
from collections.abc import Callable
from pathlib import Path

import numpy as np
import orjson
import uvicorn
from fastapi import FastAPI, Response
from pydantic import BaseModel

from phrasevec.arrays import Floats, unit

Encode = Callable[[list[str]], Floats]

MINILM = "Xenova/all-MiniLM-L6-v2"
_MINILM_BATCH = 32


def no_work() -> Encode:
    vectors = unit(np.random.default_rng(0).standard_normal((2048, 256), np.float32))
    return lambda phrases: vectors[: len(phrases)]


def distil_model2vec(folder: Path) -> None:
    """From MiniLM, with model2vec's own method: the tokeniser and the size of its published 256-dimension models."""
    from model2vec.distill import distill

    distill("sentence-transformers/all-MiniLM-L6-v2", pca_dims=256, quantize_to="float32").save_pretrained(folder)


def model2vec(name: str) -> Encode:
    from model2vec import StaticModel

    model = StaticModel.from_pretrained(name, force_download=False)
    return lambda phrases: model.encode(phrases)


def minilm() -> Encode:
    from huggingface_hub import hf_hub_download
    from onnxruntime import InferenceSession, SessionOptions
    from tokenizers import Tokenizer

    options = SessionOptions()
    options.intra_op_num_threads = 1
    session = InferenceSession(hf_hub_download(MINILM, "onnx/model.onnx"), options)
    tokenizer = Tokenizer.from_file(hf_hub_download(MINILM, "tokenizer.json"))
    tokenizer.no_padding()

    def encode(phrases: list[str]) -> Floats:
        pieces = [encoding.ids for encoding in tokenizer.encode_batch_fast(phrases)]
        order = np.argsort([len(ids) for ids in pieces])
        vectors = np.empty((len(phrases), 384), np.float32)
        for rows in np.split(order, range(_MINILM_BATCH, len(order), _MINILM_BATCH)):
            ids = np.array([pieces[row] + [0] * (len(pieces[rows[-1]]) - len(pieces[row])) for row in rows])
            mask = (ids > 0).astype(np.int64)
            (states,) = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})
            vectors[rows] = (states * mask[..., None]).sum(axis=1)
        return unit(vectors)

    return encode


PEERS: dict[str, Callable[..., Encode]] = {"no work": no_work, "model2vec": model2vec, "MiniLM": minilm}


class Request(BaseModel):
    phrases: list[str]
    encoding: str = "float"


def create_app(encode: Encode) -> FastAPI:
    app = FastAPI()

    @app.post("/compose")
    async def compose(body: Request) -> Response:
        vectors = encode(body.phrases)
        rows = [b2a_base64(row, newline=False).decode() for row in vectors] if body.encoding == "base64" else vectors
        reply = {"dim": vectors.shape[1], "results": [{"vector": row} for row in rows]}
        return Response(orjson.dumps(reply, option=orjson.OPT_SERIALIZE_NUMPY), media_type="application/json")

    @app.get("/ready")
    async def ready() -> None:
        pass

    return app


if __name__ == "__main__":
    port, peer, *arguments = sys.argv[1:]
    uvicorn.run(create_app(PEERS[peer](*arguments)), port=int(port), access_log=False, log_level="warning")
