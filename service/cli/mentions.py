"""What a command tells a person, after its answers, about how their words were read."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from phrasevec.errors import excerpt
from phrasevec.progress import say

_MOST_SHOWN = 10


class Mentions:
    def __init__(self) -> None:
        self._unknown: dict[str, None] = {}
        self._read_as: dict[str, None] = {}

    def add(self, notes: Iterable[Mapping[str, Any]]) -> None:
        for noted in notes:
            self._unknown |= dict.fromkeys(map(excerpt, noted["unknown"]))
            self._read_as |= {f"{excerpt(one['written'])} as {excerpt(one['read'])}": None for one in noted["read_as"]}

    def say(self) -> None:
        for lead, found in (("Not in the vocabulary, so read by spelling:", self._unknown), ("Read", self._read_as)):
            if found:
                say(f"{lead} {', '.join(islice(found, _MOST_SHOWN))}{', ...' * (len(found) > _MOST_SHOWN)}")
