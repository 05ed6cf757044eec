"""`load` and `Model`: the library as its callers see it."""

import threading
from collections.abc import Iterable, Iterator
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

from phrasevec.arrays import Floats, stack_rows, unit
from phrasevec.columns import Chunk, read_column
from phrasevec.embedder import Embedder
from phrasevec.errors import InputError
from phrasevec.explain import ExplainedToken, explain
from phrasevec.reader import Reader
from phrasevec.search.candidates import Candidates
from phrasevec.search.lexicon import Lexicon
from phrasevec.text.batch import Batch

Texts: TypeAlias = str | Iterable[str]


class Neighbor(TypedDict):
    """`id` is a position among the candidates, or in the model's lexicon. `score` is the cosine."""

    id: int
    text: str
    score: float


def load(folder: str | PathLike[str] | None = None) -> "Model":
    """The English model that comes with the package, or the one in `folder`. Raises `ModelError` for a bad folder."""
    return Model(folder)


class Model:
    """A loaded model. Any number of threads may share one, and a pickled copy loads its folder again.

    Where a method takes texts, give any iterable of strings, such as a list, a generator, or a pandas or polars column.
    A text that is empty, missing or too long raises `InputError`, a `ValueError` that gives its position from 0.

    `composer` is one of `composers`, or None for the default. `progress` says whether long work draws a bar on
    standard error; by default it does on a terminal and in a notebook.
    """

    def __init__(self, folder: str | PathLike[str] | None = None) -> None:
        self._folder = None if folder is None else Path(folder).expanduser().absolute()
        self._embedder = Embedder.load(self._folder)
        self._reader = Reader(self._embedder)
        self._lexicon: Lexicon | None = None
        self._lock = threading.Lock()

    @property
    def id(self) -> str:
        """The name and the fingerprint. Compare stored vectors only where this and the composer are the same."""
        return self._embedder.model_id

    @property
    def dim(self) -> int:
        """The length of a vector."""
        return self._embedder.dim

    @property
    def composers(self) -> list[str]:
        """Their names, the default first."""
        return list(dict.fromkeys([self._embedder.choose(None), *self._embedder.composers]))

    def encode(
        self, texts: Texts, composer: str | None = None, normalize: bool = True, *, progress: bool | None = None
    ) -> Floats:
        """A float32 row for each text, of length 1 if `normalize`. A single string gives a single vector."""
        parts = (composed for _, _, composed in self._compose(texts, "texts", composer, progress))
        vectors = stack_rows(map(unit, parts) if normalize else parts, self.dim)
        return vectors[0] if isinstance(texts, str) else vectors

    def similarity(
        self, texts: Texts, others: Texts, composer: str | None = None, *, progress: bool | None = None
    ) -> Floats:
        """The matrix of cosines: a row for each of `texts`, a column for each of `others`. A string counts as one."""
        _, left = self._read_whole(texts, "texts", composer, progress)
        _, right = self._read_whole(others, "others", composer, progress)
        cosines: Floats = left @ right.T
        return cosines.clip(-1, 1, out=cosines)

    def nearest(
        self,
        queries: Texts,
        candidates: Texts | None = None,
        k: int = 10,
        composer: str | None = None,
        *,
        progress: bool | None = None,
    ) -> list[list[Neighbor]]:
        """For each query, its `k` nearest candidates by cosine, best first. A string counts as one query.

        With no `candidates`, the model's own words and common phrases are searched, leaving out the query itself.
        """
        _check_k(k)
        searched = (
            self._loaded_lexicon()
            if candidates is None
            else Candidates(*self._read_whole(candidates, "candidates", composer, progress))
        )
        neighbors = []
        for chunk, batch, vectors in self._compose(queries, "queries", composer, progress):
            if isinstance(searched, Lexicon):
                found = searched.nearest(batch, vectors, self._embedder.choose(composer), k)
            else:
                found = searched.nearest(chunk.texts, vectors, k)
            neighbors += [
                [Neighbor(id=row, text=searched.texts[row], score=score) for row, score in hits.pairs()]
                for hits in found
            ]
        return neighbors

    def explain(self, text: str, composer: str | None = None) -> list[ExplainedToken]:
        """Each word of one text, with its tag, its head and its weight: how far the vector moves without it."""
        if not isinstance(text, str):
            raise InputError(f"expected one string, not {type(text).__name__}", param="text")
        (chunk,) = read_column(text, "text", "Explaining", progress=False)
        return explain(self._embedder, self._reader.read(chunk.texts, lambda _: "text"), composer)[0]

    def __repr__(self) -> str:
        return f"<phrasevec.Model {self.id}: {self.dim} dimensions; composers {', '.join(self.composers)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self._folder,)

    def _compose(
        self, texts: Texts, argument: str, composer: str | None, progress: bool | None
    ) -> Iterator[tuple[Chunk, Batch, Floats]]:
        composer = self._embedder.choose(composer)
        for chunk in read_column(texts, argument, f"Encoding {argument}", progress):
            batch = self._reader.read(chunk.texts, chunk.locate)
            yield chunk, batch, self._embedder.compose(batch, composer)

    def _read_whole(
        self, texts: Texts, argument: str, composer: str | None, progress: bool | None
    ) -> tuple[list[str], Floats]:
        read: list[str] = []

        def unit_vectors() -> Iterator[Floats]:
            for chunk, _, vectors in self._compose(texts, argument, composer, progress):
                read.extend(chunk.texts)
                yield unit(vectors)

        return read, stack_rows(unit_vectors(), self.dim)

    def _loaded_lexicon(self) -> Lexicon:
        with self._lock:
            self._lexicon = self._lexicon or Lexicon(self._embedder)
            return self._lexicon


def _check_k(k: object) -> None:
    if not isinstance(k, Integral) or int(k) < 1:
        raise InputError("give a whole number, 1 or more", param="k")
