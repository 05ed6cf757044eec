"""The transformer whose vectors the default model learns to reproduce."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray

from phrasevec.files import replacing

SHARD_TEXTS = 4000


@cache
def _load(model: str, precision: str) -> Any:
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(model, device="cpu", model_kwargs={"dtype": precision})


def encode_shard(texts: Sequence[str], model: str, precision: str) -> NDArray[np.float16]:
    teacher = _load(model, precision)
    # Padding would double the work on texts this short, so a batch holds one length only.
    by_length = defaultdict(list)
    for row, pieces in enumerate(teacher.tokenizer(list(texts))["input_ids"]):
        by_length[len(pieces)].append(row)
    vectors: dict[int, NDArray[np.float32]] = {}
    for rows in by_length.values():
        encoded = teacher.encode([texts[row] for row in rows], batch_size=192)
        vectors.update(zip(rows, encoded, strict=True))
    return np.array([vectors[row] for row in range(len(texts))], np.float16)


def store(folder: Path, texts: Sequence[str], vectors: NDArray[np.float16]) -> None:
    listed = orjson.dumps(texts)
    with replacing(folder / f"{hashlib.sha256(listed).hexdigest()[:20]}.npz") as draft, draft.open("wb") as file:
        np.savez(file, texts=np.frombuffer(listed, np.uint8), vectors=vectors)


def stored(folder: Path) -> dict[str, NDArray[np.float16]]:
    vectors: dict[str, NDArray[np.float16]] = {}
    for path in sorted(folder.glob("[!.]*.npz")):
        with np.load(path) as shard:
            vectors.update(zip(orjson.loads(shard["texts"].tobytes()), shard["vectors"], strict=True))
    return vectors
