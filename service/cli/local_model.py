"""A model in the command's own process, under the same limits on a phrase as the routes."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from phrasevec.arrays import Floats
from phrasevec.embedder import Embedder
from phrasevec.errors import InputError, over_limit
from phrasevec.matching.matcher import Matcher
from phrasevec.reader import Reader
from phrasevec.text.batch import Batch
from service.cli.inputs import Entry
from service.settings import read_settings


class LocalModel:
    def __init__(self, folder: Path | None, composer: str | None, scorer: Path | None = None) -> None:
        self.limits = read_settings(model=folder, scorer=scorer)
        self.embedder = Embedder.load(self.limits.model)
        self.composer = self.embedder.choose(composer)
        self._reader = Reader(self.embedder, self.limits.max_phrase_tokens, self.limits.max_phrase_characters)
        self._short = min(self.limits.max_phrase_tokens, self.limits.max_phrase_characters)

    @cached_property
    def matcher(self) -> Matcher:
        return Matcher.load(self.embedder, self.limits.scorer)

    def read(self, entries: Iterable[Entry]) -> Batch:
        listed = list(entries)
        return self._reader.read([entry.text for entry in listed], lambda position: listed[position].place)

    def faults(self, entries: Sequence[Entry]) -> dict[int, InputError]:
        """By position, for the phrases that are empty or too long."""
        # A token has a character at least, but normalising may turn one character into several.
        doubtful = [i for i, (text, _) in enumerate(entries) if not (text.isascii() and 0 < len(text) <= self._short)]
        _, faults = self._reader.sift([entries[i].text for i in doubtful], lambda i: entries[doubtful[i]].place)
        return {doubtful[i]: fault for i, fault in sorted(faults.items())}

    def compose(self, batch: Batch) -> Floats:
        return self.embedder.compose(batch, self.composer)

    def check_k(self, k: int) -> None:
        if k > self.limits.max_k:
            raise over_limit(f"{k:,} neighbours", self.limits.max_k, "-k", "ask for fewer")
