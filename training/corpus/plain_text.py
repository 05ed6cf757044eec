"""Plain text, cut into shards of whole paragraphs."""

import re
from collections.abc import Iterable, Iterator

SHARD_CHARACTERS = 1_000_000
MARKUP = re.compile(r"</?[a-zA-Z][^<>]*>")


def text_shards(lines: Iterable[str]) -> Iterator[list[str]]:
    """Each line is a paragraph. Tags, such as WikiExtractor's `<doc>`, are dropped."""
    shard: list[str] = []
    size = 0
    for line in lines:
        if paragraph := " ".join(MARKUP.sub(" ", line).split()):
            shard.append(paragraph)
            size += len(paragraph)
        if size >= SHARD_CHARACTERS:
            yield shard
            shard, size = [], 0
    if shard:
        yield shard
