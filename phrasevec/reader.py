"""From users' phrases to a batch, within the limits on a phrase."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from phrasevec.embedder import Embedder
from phrasevec.errors import InputError, over_limit
from phrasevec.text.batch import Batch
from phrasevec.text.phrase import Phrase

Locator: TypeAlias = Callable[[int], str]  # names a position as the user knows it: `texts[3]`, or a file's line

MAX_TOKENS = 256  # the parser scores every pair of words
MAX_CHARACTERS = 4096
EMPTY = "empty_phrase"
PHRASES_ONLY = "send phrases, not documents"


@dataclass(frozen=True)
class Reader:
    embedder: Embedder
    max_tokens: int = MAX_TOKENS
    max_characters: int = MAX_CHARACTERS

    def read(self, phrases: Sequence[str | Phrase], locate: Locator) -> Batch:
        """Raises an `InputError` that names the first phrase which is empty or too long."""
        batch, faults = self.sift(phrases, locate)
        if faults:
            raise faults[min(faults)]
        return batch

    def sift(self, phrases: Sequence[str | Phrase], locate: Locator) -> tuple[Batch, dict[int, InputError]]:
        """A batch of the phrases that can be read, and what is wrong with each of the others."""
        characters = [len(phrase) if isinstance(phrase, str) else 0 for phrase in phrases]
        faults = dict(self._too_many_characters(characters, locate))
        batch = self.embedder.batch(
            ["" if i in faults else one for i, one in enumerate(phrases)] if faults else phrases
        )
        if faults := dict(self._wrong_lengths(batch, locate)) | faults:
            batch = self.embedder.batch([phrase for i, phrase in enumerate(phrases) if i not in faults])
        return batch, faults

    def check_sizes(self, characters: list[int], locate: Locator) -> None:
        for _, fault in self._too_many_characters(characters, locate):
            raise fault

    def tokenise(self, phrases: Sequence[str | Phrase], locate: Locator) -> Batch:
        """`read`, for phrases that have passed `check_sizes`."""
        batch = self.embedder.batch(phrases)
        for _, fault in self._wrong_lengths(batch, locate):
            raise fault
        return batch

    def _too_many_characters(self, characters: list[int], locate: Locator) -> Iterator[tuple[int, InputError]]:
        if max(characters, default=0) <= self.max_characters:
            return
        for i, size in enumerate(characters):
            if size > self.max_characters:
                yield i, over_limit(f"{size:,} characters", self.max_characters, locate(i), PHRASES_ONLY)

    def _wrong_lengths(self, batch: Batch, locate: Locator) -> Iterator[tuple[int, InputError]]:
        lengths = batch.written_lengths
        if 0 not in lengths and max(lengths, default=0) <= self.max_tokens:
            return
        for i, length in enumerate(lengths):
            if not length:
                yield i, InputError("the phrase is empty; send at least one word", param=locate(i), code=EMPTY)
            elif length > self.max_tokens:
                yield i, over_limit(f"{length:,} tokens", self.max_tokens, locate(i), PHRASES_ONLY)
