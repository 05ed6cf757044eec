"""From users' phrases to a batch, within the limits on a phrase."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from phrasevec.embedder import Embedder
from phrasevec.errors import InputError, over_limit
from phrasevec.text.batch import Batch
from phrasevec.text.phrase import Phrase

Locator: TypeAlias = Callable[[int], str]  # names a position as the user knows it: `texts[3]`, or a file's line

MAX_TOKENS = 256  # the parser scores every pair of words
MAX_CHARACTERS = 4096
PHRASES_ONLY = "send phrases, not documents"


@dataclass(frozen=True)
class Reader:
    embedder: Embedder
    max_tokens: int = MAX_TOKENS
    max_characters: int = MAX_CHARACTERS

    def read(self, phrases: Sequence[str | Phrase], locate: Locator) -> Batch:
        """Raises an `InputError` that names a phrase which is empty or too long."""
        self.check_sizes([len(phrase) if isinstance(phrase, str) else 0 for phrase in phrases], locate)
        return self.tokenise(phrases, locate)

    def check_sizes(self, characters: list[int], locate: Locator) -> None:
        if (longest := max(characters, default=0)) > self.max_characters:
            place = locate(characters.index(longest))
            raise over_limit(f"{longest:,} characters", self.max_characters, place, PHRASES_ONLY)

    def tokenise(self, phrases: Sequence[str | Phrase], locate: Locator) -> Batch:
        """The second half of `read`, for phrases whose sizes were checked."""
        batch = self.embedder.batch(phrases)
        if 0 in batch.lengths:
            place = locate(batch.lengths.index(0))
            raise InputError("the phrase is empty; send at least one word", param=place, code="empty_phrase")
        if (longest := max(batch.lengths, default=0)) > self.max_tokens:
            raise over_limit(f"{longest:,} tokens", self.max_tokens, locate(batch.lengths.index(longest)), PHRASES_ONLY)
        return batch
