"""The composer to draw, and the model's own phrases, which say what is common."""

from collections.abc import Callable

from phrasevec.embedder import Embedder
from phrasevec.errors import UserError, excerpt
from phrasevec.model.contents import ModelContents
from phrasevec.model.manifest import ComposerSpec
from phrasevec.text.forest import Forest
from training.corpus.forests import parse_phrases

_MOST_PHRASES = 10_000


def choose_composer(model: ModelContents, name: str | None, suits: Callable[[ComposerSpec], bool], what: str) -> str:
    """The one named, or else the first that suits."""
    suitable = [name for name, composer in model.composers.items() if suits(composer.spec)]
    if not suitable:
        raise UserError(f"no composer of this model has {what}; it has {', '.join(model.composers)}")
    if name is not None and name not in suitable:
        raise UserError(f"the model has no composer {excerpt(name)} with {what}; choose from {', '.join(suitable)}")
    return name or suitable[0]


def parsed_lexicon(model: ModelContents) -> Forest:
    phrases = [text for text in model.lexicon if " " in text][:_MOST_PHRASES]
    if not phrases:
        raise UserError("the model's lexicon has no phrases to draw from")
    return parse_phrases(Embedder(model), phrases)
