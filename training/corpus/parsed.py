"""A shard of parsed sentences, held as flat columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from phrasevec.files import replacing


class ParsedWord(NamedTuple):
    form: str
    lemma: str
    tag: str
    relation: str
    head: int  # position in the sentence; the root is its own head
    space_after: bool
    token: str = ""  # on the first word of a multiword token: how that is written
    token_words: int = 0  # and how many words it stands for


@dataclass(frozen=True)
class ParsedShard:
    """Forms, lemmas, tags and relations index `strings`; heads index the shard's words."""

    strings: list[str]
    forms: NDArray[np.int32]
    lemmas: NDArray[np.int32]
    tags: NDArray[np.int32]
    relations: NDArray[np.int32]
    heads: NDArray[np.int32]
    space_after: NDArray[np.bool_]
    offsets: NDArray[np.int32]  # where each sentence starts, then where the last one ends
    multiword_tokens: NDArray[np.int32]  # a row for each: its spelling, its first word and its number of words

    def __len__(self) -> int:
        return len(self.forms)

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sequence[ParsedWord]]) -> Self:
        ids: dict[str, int] = {}
        rows: list[tuple[int, ...]] = []
        offsets, tokens = [0], []
        for sentence in sentences:
            for word in sentence:
                if word.token:
                    tokens.append((ids.setdefault(word.token, len(ids)), len(rows), word.token_words))
                labels = (ids.setdefault(label, len(ids)) for label in word[:4])
                rows.append((*labels, offsets[-1] + word.head, word.space_after))
            offsets.append(len(rows))
        forms, lemmas, tags, relations, heads, spaces = np.array(rows, np.int32).reshape(-1, 6).T.copy()
        spans = np.array(offsets, np.int32), np.array(tokens, np.int32).reshape(-1, 3)
        return cls(list(ids), forms, lemmas, tags, relations, heads, spaces > 0, *spans)

    @cached_property
    def sentence_ids(self) -> NDArray[np.int64]:
        return np.repeat(np.arange(len(self.offsets) - 1), np.diff(self.offsets))

    def save(self, path: Path) -> None:
        columns = {name: getattr(self, name) for name in self.__dataclass_fields__}
        columns["strings"] = np.frombuffer(orjson.dumps(self.strings), np.uint8)
        with replacing(path) as draft, draft.open("wb") as file:
            np.savez_compressed(file, **columns)

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            columns = dict(stored)
        return cls(strings=orjson.loads(columns.pop("strings").tobytes()), **columns)
