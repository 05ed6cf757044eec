"""A model in the command's own process, which reads phrases as the routes do."""

from collections.abc import Iterable
from pathlib import Path

from service.api.reader import PhraseReader, over_limit
from service.api.schemas import PhraseInput, Tokens
from service.arrays import Floats
from service.cli.inputs import Entry
from service.embedder import Embedder
from service.errors import InputError, UserError
from service.settings import read_settings
from service.text.phrase import Phrase
from service.text.tokeniser import normalise


class LocalModel:
    def __init__(self, folder: Path | None, composer: str | None) -> None:
        self.limits = read_settings(model=folder)
        self.embedder = Embedder.load(self.limits.model)
        self.composer = self.embedder.choose(composer)

    def read(self, entries: Iterable[Entry]) -> list[Phrase]:
        """Each entry is a request of its own, so only the limits on a phrase apply."""
        phrases = []
        for text, place in entries:
            try:
                phrases += PhraseReader(self.embedder, self.limits).read([self._as_sent(text)], "")
            except InputError as error:
                raise UserError(f"{place}: {error}") from None
        return phrases

    def compose(self, phrases: list[Phrase]) -> Floats:
        return self.embedder.compose(phrases, self.composer)

    def check_k(self, k: int) -> None:
        if k > self.limits.max_k:
            raise over_limit(f"{k:,} neighbours", self.limits.max_k, "-k", "ask for fewer")

    def _as_sent(self, text: str) -> PhraseInput:
        if self.embedder.description.splits_text:
            return text
        return Tokens.model_validate({"tokens": spaced_tokens(text)})


def spaced_tokens(text: str) -> list[dict[str, str]]:
    """For a language that the tokeniser cannot split, the user puts spaces between the words."""
    return [{"text": word} for word in normalise(text).split()]


def is_blank(text: str) -> bool:
    return not normalise(text)
