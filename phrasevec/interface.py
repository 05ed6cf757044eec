"""`load` and `Model`: the library as its callers see it."""

import threading
from collections.abc import Callable, Iterable, Iterator
from numbers import Integral, Real
from os import PathLike
from os.path import expanduser
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias, TypedDict

from phrasevec.arrays import Floats, stack_rows, unit
from phrasevec.columns import Chunk, read_column
from phrasevec.embedder import Embedder
from phrasevec.errors import InputError
from phrasevec.explain import ExplainedToken, explain
from phrasevec.matching.differences import is_placeholder
from phrasevec.matching.duplicates import DEFAULT_CONFIDENCE, Criteria, find_duplicates
from phrasevec.matching.lists import ListMatcher, Rows
from phrasevec.matching.matcher import Matcher
from phrasevec.reader import Reader
from phrasevec.search.candidates import Candidates, numbered
from phrasevec.search.lexicon import Lexicon
from phrasevec.text.batch import Batch
from phrasevec.text.tokeniser import is_blank

Texts: TypeAlias = str | Iterable[str]
TextsWithGaps: TypeAlias = str | Iterable[str | None]
Folder: TypeAlias = str | PathLike[str] | None


class MatchRecord(TypedDict):
    """`query_id` and `id` are positions among the queries and the candidates. With no match, the rest is None."""

    query_id: int
    query: str
    id: int | None
    text: str | None
    confidence: float | None
    score: float | None
    rank: int | None


class Neighbor(TypedDict):
    """`id` is a position among the candidates, or in the model's lexicon. `score` is the cosine."""

    id: int
    text: str
    score: float


class _Column(NamedTuple):
    """The rows that are no gaps, with unit vectors."""

    texts: list[str]
    vectors: Floats
    positions: list[int]
    length: int  # with the gaps


def load(folder: Folder = None, scorer: Folder = None) -> "Model":
    """The English model and the scorer that come with the package, or your own. A bad folder raises `ModelError`."""
    return Model(folder, scorer)


class Model:
    """A loaded model. Any number of threads may share one, and a pickled copy loads its folder again.

    Where a method takes texts, give any iterable of strings, such as a list, a generator, or a pandas or polars column.
    A text that is empty, missing or too long raises `InputError`, a `ValueError` that gives its position from 0.
    In `match` and `dedupe`, one that is empty or missing keeps its place, unmatched.

    `composer` is one of `composers`, or None for the default. `progress` says whether long work draws a bar on
    standard error; by default it does on a terminal and in a notebook.
    """

    def __init__(self, folder: Folder = None, scorer: Folder = None) -> None:
        self._folders = _absolute(folder), _absolute(scorer)
        self._embedder = Embedder.load(self._folders[0])
        self._matcher = Matcher.load(self._embedder, self._folders[1])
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

    def match(
        self,
        queries: TextsWithGaps,
        candidates: TextsWithGaps,
        k: int = 1,
        min_confidence: float | None = None,
        composer: str | None = None,
        *,
        progress: bool | None = None,
    ) -> list[MatchRecord]:
        """A record for each of a query's `k` likeliest candidates, or one empty record if none clears the floor.

        `confidence` is the chance that the candidate is the query's right answer, and `score` is the cosine.
        """
        k, floor = _checked_k(k), _checked_floor(min_confidence)
        texts, vectors, ids, _ = self._read_whole(candidates, "candidates", composer, progress, is_blank)
        searched, records = ListMatcher(Rows(texts, vectors), self._matcher), []
        for chunk in read_column(queries, "queries", "Matching", progress):
            asked, rows = self._filled_rows(chunk, composer, is_blank)
            found = dict(zip(asked, searched.match(rows, k), strict=True))
            for i, query in enumerate(chunk.texts, chunk.start):
                records += [
                    MatchRecord(
                        query_id=i,
                        query=query,
                        id=ids[one.row],
                        text=texts[one.row],
                        confidence=one.confidence,
                        score=one.score,
                        rank=rank,
                    )
                    for rank, one in enumerate(found.get(i, ()), 1)
                    if one.clears(floor)
                ] or [MatchRecord(query_id=i, query=query, id=None, text=None, confidence=None, score=None, rank=None)]
        return records

    def dedupe(
        self,
        texts: TextsWithGaps,
        min_confidence: float | None = None,
        composer: str | None = None,
        *,
        progress: bool | None = None,
    ) -> list[int]:
        """A group number for each text, from 1 in the order that groups first appear.

        Each text is compared with its group's first. One that is missing, or only N/A or a dash, stands alone.
        """
        floor = _checked_floor(min_confidence)
        filled, vectors, positions, count = self._read_whole(texts, "texts", composer, progress, is_placeholder)
        criteria = Criteria(DEFAULT_CONFIDENCE if floor is None else floor)
        groups = find_duplicates(self._matcher, filled, vectors, criteria, progress=progress)
        leaders = {row: positions[leader] for row, leader in zip(positions, groups.leaders.tolist(), strict=True)}
        return [number + 1 for number in numbered([leaders.get(row, row) for row in range(count)]).tolist()]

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
        left = self._read_whole(texts, "texts", composer, progress).vectors
        right = self._read_whole(others, "others", composer, progress).vectors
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
        k = _checked_k(k)
        searched = (
            self._loaded_lexicon()
            if candidates is None
            else Candidates(*self._read_whole(candidates, "candidates", composer, progress)[:2])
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
        (chunk,) = read_column(text, "text", "", progress=False)
        return explain(self._embedder, self._reader.read(chunk.texts, lambda _: "text"), composer)[0]

    def __repr__(self) -> str:
        return f"<phrasevec.Model {self.id}: {self.dim} dimensions; composers {', '.join(self.composers)}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return load, self._folders

    def _compose(
        self, texts: Texts, argument: str, composer: str | None, progress: bool | None
    ) -> Iterator[tuple[Chunk, Batch, Floats]]:
        composer = self._embedder.choose(composer)
        for chunk in read_column(texts, argument, f"Encoding {argument}", progress):
            batch = self._reader.read(chunk.texts, chunk.locate)
            yield chunk, batch, self._embedder.compose(batch, composer)

    def _filled_rows(self, chunk: Chunk, composer: str | None, is_gap: Callable[[str], bool]) -> tuple[list[int], Rows]:
        """The rows that are no gaps, with their positions in the column."""
        filled = [i for i, text in enumerate(chunk.texts) if not is_gap(text)]
        texts = [chunk.texts[i] for i in filled]
        vectors = self._embedder.compose(self._reader.read(texts, lambda i: chunk.locate(filled[i])), composer)
        return [chunk.start + i for i in filled], Rows(texts, unit(vectors))

    def _read_whole(
        self,
        column: TextsWithGaps,
        argument: str,
        composer: str | None,
        progress: bool | None,
        is_gap: Callable[[str], bool] = lambda _: False,
    ) -> _Column:
        composer, count = self._embedder.choose(composer), 0
        positions: list[int] = []
        texts: list[str] = []

        def unit_vectors() -> Iterator[Floats]:
            nonlocal count
            for chunk in read_column(column, argument, f"Encoding {argument}", progress):
                filled, rows = self._filled_rows(chunk, composer, is_gap)
                positions.extend(filled)
                texts.extend(rows.texts)
                count += len(chunk.texts)
                yield rows.vectors

        vectors = stack_rows(unit_vectors(), self.dim)
        return _Column(texts, vectors, positions, count)

    def _loaded_lexicon(self) -> Lexicon:
        with self._lock:
            self._lexicon = self._lexicon or Lexicon(self._embedder)
            return self._lexicon


def _absolute(folder: Folder) -> Path | None:
    return None if folder is None else Path(expanduser(folder)).absolute()  # noqa: PTH111 (Path's raises for ~nobody)


def _checked_k(k: object) -> int:
    if not isinstance(k, Integral) or int(k) < 1:
        raise InputError("give a whole number, 1 or more", param="k")
    return int(k)


def _checked_floor(floor: object) -> float | None:
    if floor is None:
        return None
    if not isinstance(floor, Real) or not 0 <= float(floor) <= 1:
        raise InputError("a confidence is a chance, from 0 to 1", param="min_confidence")
    return float(floor)
