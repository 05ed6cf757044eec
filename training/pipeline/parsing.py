"""From a corpus's files to parsed shards on disk. Each shard is kept as soon as it is parsed."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from pydantic import PositiveInt

from service.errors import UserError
from training.corpus.parsed import ParsedShard
from training.corpus.plain_text import text_shards
from training.corpus.sources import read_lines
from training.corpus.spacy_parser import parse_shard, pipeline_id
from training.pipeline.workspace import Workspace, file_digest
from training.settings import Section

R = TypeVar("R")


class CorpusSettings(Section):
    spacy_model: str = "en_core_web_sm"  # a name or a folder
    most_tokens: PositiveInt | None = None


@dataclass(frozen=True)
class Corpus:
    workspace: Workspace
    shards: list[str]
    tokens: int
    key: str

    def map(self, name: str, function: Callable[[ParsedShard], R], most_shards: int | None = None) -> Iterator[R]:
        """`function` runs on the workers. `most_shards` takes that many from across the corpus."""
        count = min(most_shards or len(self.shards), len(self.shards))
        chosen = (self.shards[i * len(self.shards) // count] for i in range(count))
        return self.workspace.map(name, function, (ParsedShard.load(_path(self.workspace, s)) for s in chosen), count)


def parse_corpus(workspace: Workspace, files: Sequence[Path], settings: CorpusSettings) -> Corpus:
    inputs = [settings, *map(file_digest, files)]
    (shards, tokens), key = workspace.stage("parse", inputs, lambda _: _parse(workspace, files, settings))
    return Corpus(workspace, shards, tokens, key)


def _parse(workspace: Workspace, files: Sequence[Path], settings: CorpusSettings) -> tuple[list[str], int]:
    parser = pipeline_id(settings.spacy_model)

    def jobs() -> Iterator[tuple[str, list[str] | None]]:
        for paragraphs in (shard for file in files for shard in text_shards(read_lines(file))):
            name = hashlib.sha256("\n".join([parser, *paragraphs]).encode()).hexdigest()[:20]
            yield name, None if _path(workspace, name).exists() else paragraphs

    names, tokens = [], 0
    for name, shard in workspace.map("parse", partial(_parse_job, model=settings.spacy_model), jobs()):
        if shard is not None:
            shard.save(_path(workspace, name))
        names.append(name)
        tokens += len(shard or ParsedShard.load(_path(workspace, name)))
        if settings.most_tokens and tokens >= settings.most_tokens:
            break
    if not tokens:
        raise UserError("the corpus has no text")
    return names, tokens


def _parse_job(job: tuple[str, list[str] | None], model: str) -> tuple[str, ParsedShard | None]:
    name, paragraphs = job
    return name, None if paragraphs is None else parse_shard(paragraphs, model)


def _path(workspace: Workspace, shard: str) -> Path:
    return workspace.folder / "parses" / f"{shard}.npz"
