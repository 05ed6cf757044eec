"""Plain text, cut into shards of whole paragraphs."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from training.corpus.sources import read_lines

SHARD_CHARACTERS = 1_000_000
MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")
# A line must fit in one of spaCy's batches. A longer one is cut after a sentence or, failing that, at a space.
_PARAGRAPH = re.compile(r"\S.{0,19999}$|\S.{0,19998}[.!?](?= )|\S.{0,19999}(?= )|\S{20000}")


def file_shards(files: Iterable[Path]) -> Iterator[list[str]]:
    for file in files:
        yield from text_shards(read_lines(file))


def text_shards(lines: Iterable[str]) -> Iterator[list[str]]:
    """Each line is a paragraph. Tags, such as WikiExtractor's `<doc>`, are dropped."""
    shard: list[str] = []
    size = 0
    for line in lines:
        for paragraph in _PARAGRAPH.findall(" ".join(MARKUP.sub(" ", line).split())):
            shard.append(paragraph)
            size += len(paragraph)
            if size >= SHARD_CHARACTERS:
                yield shard
                shard, size = [], 0
    if shard:
        yield shard
