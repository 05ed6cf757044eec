"""The scorer's folder: two small ONNX graphs, and a manifest with their checksums."""

import hashlib
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ValidationError

from phrasevec.arrays import Floats
from phrasevec.errors import ModelError
from phrasevec.matching import features
from phrasevec.matching.rivals import Rivalry, list_features
from phrasevec.model.folder import checked_file, checksum, packaged_folder
from phrasevec.model.manifest import MANIFEST, Checksum, Name
from phrasevec.runtime.graph import Graph
from phrasevec.text.forest import Layout

FORMAT = 1
_GRAPHS = ("pair.onnx", "list.onnx")


class ScorerManifest(BaseModel):
    name: Name
    format: int
    features: int
    files: dict[Name, Checksum]


class Scorer:
    """Each graph gives a row of features a logit: the log of its odds against "none of these"."""

    def __init__(self, pair_graph: bytes, list_graph: bytes, scorer_id: str = "unsaved") -> None:
        self.id = scorer_id
        self._pair, self._list = Graph(pair_graph), Graph(list_graph)

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        folder = folder or packaged_folder("scorer")
        try:
            text = (folder / MANIFEST).read_bytes()
            manifest = ScorerManifest.model_validate_json(text)
        except (FileNotFoundError, NotADirectoryError):
            raise ModelError(f"no scorer in {folder}: {MANIFEST} is missing") from None
        except ValidationError:
            raise ModelError(f"{folder / MANIFEST} is not a scorer's manifest; copy the scorer again") from None
        if manifest.format > FORMAT or manifest.features > features.VERSION:
            raise ModelError(f"the scorer in {folder} is newer than this phrasevec; upgrade phrasevec")
        pair_graph, list_graph = (checked_file(folder, name, manifest.files).read_bytes() for name in _GRAPHS)
        fingerprint = hashlib.sha256(manifest.model_dump_json().encode()).hexdigest()[:16]
        return cls(pair_graph, list_graph, f"{manifest.name}@{fingerprint}")

    def confidences(self, pairs: Floats, rivals: Rivalry, lists: Layout) -> NDArray[np.float64]:
        """The chance that each candidate is its query's answer. A list's chances sum to less than 1."""
        odds = _odds(self._list, list_features(pairs, rivals, self._pair(features=pairs)[0].ravel(), lists))
        chances: NDArray[np.float64] = odds / (1 + np.add.reduceat(odds, lists.offsets[:-1]))[lists.phrases]
        return chances

    def pair_confidences(self, pairs: Floats) -> NDArray[np.float64]:
        """The same for a candidate that has no rivals to beat."""
        odds = _odds(self._pair, pairs)
        return odds / (1 + odds)


def _odds(graph: Graph, rows: Floats) -> NDArray[np.float64]:
    odds: NDArray[np.float64] = np.exp(graph(features=rows)[0].ravel().astype(float).clip(-50, 50))
    return odds


def write_scorer(name: str, pair_graph: bytes, list_graph: bytes, folder: Path) -> None:
    for file, graph in zip(_GRAPHS, (pair_graph, list_graph), strict=True):
        (folder / file).write_bytes(graph)
    files = {file: checksum(folder / file) for file in _GRAPHS}
    manifest = ScorerManifest(name=name, format=FORMAT, features=features.VERSION, files=files)
    (folder / MANIFEST).write_bytes(manifest.model_dump_json(indent=1).encode() + b"\n")
