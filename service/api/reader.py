"""From a request's phrases to the model's, within the limits."""

from collections.abc import Sequence
from typing import TypeVar

from service.api.schemas import PhraseInput, Token
from service.embedder import Embedder
from service.errors import InputError, excerpt
from service.settings import Limits
from service.text.labels import Labels
from service.text.phrase import Arcs, Phrase, tree_fault
from service.text.tokeniser import normalise, tokenise

T = TypeVar("T")

_MOST_WARNINGS = 50


def over_limit(what: str, limit: int, param: str | None, remedy: str = "send less at a time") -> InputError:
    return InputError(f"{what}, but the limit is {limit:,}; {remedy}", param=param, code="limit_exceeded")


def text_of(phrase: PhraseInput) -> str:
    return phrase if isinstance(phrase, str) else " ".join(token.text for token in phrase.tokens)


class PhraseReader:
    """One for each request: it keeps the request's totals and warnings."""

    def __init__(self, embedder: Embedder, limits: Limits) -> None:
        self._embedder = embedder
        self._limits = limits
        self._characters = 0
        self.tokens = 0
        self.warnings: list[str] = []

    def read(self, inputs: Sequence[PhraseInput], param: str) -> list[Phrase]:
        """`param` names an input's place in the request, such as `phrases[{}]`."""
        limits = self._limits
        sizes = [
            len(item) if isinstance(item, str) else sum(len(token.text) for token in item.tokens) for item in inputs
        ]
        if (longest := max(sizes, default=0)) > limits.max_phrase_characters:
            place = param.format(sizes.index(longest))
            raise over_limit(
                f"{longest:,} characters", limits.max_phrase_characters, place, "send phrases, not documents"
            )
        self._characters += sum(sizes)
        if self._characters > limits.max_request_characters:
            raise over_limit(f"the request has {self._characters:,} characters", limits.max_request_characters, None)

        phrases = []
        splits_text, most_tokens = self._embedder.description.splits_text, limits.max_phrase_tokens
        room = limits.max_request_tokens - self.tokens
        for i, item in enumerate(inputs):
            if not isinstance(item, str):
                phrase = self._from_tokens(item.tokens, param.format(i))
            elif splits_text:
                phrase = Phrase(tokenise(item))
            else:
                message = 'the tokeniser cannot split this model\'s language; send {"tokens": [{"text": ...}, ...]}'
                raise InputError(message, param=param.format(i), code="tokens_required")
            if not (length := len(phrase.words)):
                raise InputError(
                    "the phrase is empty; send at least one word", param=param.format(i), code="empty_phrase"
                )
            if length > most_tokens:
                raise over_limit(f"{length:,} tokens", most_tokens, param.format(i), "send phrases, not documents")
            if (room := room - length) < 0:
                raise over_limit("the request has too many tokens", limits.max_request_tokens, None)
            phrases.append(phrase)
        self.tokens = limits.max_request_tokens - room
        return phrases

    def _from_tokens(self, tokens: Sequence[Token], param: str) -> Phrase:
        if len(tokens) > self._limits.max_phrase_tokens:
            raise over_limit(
                f"{len(tokens):,} tokens", self._limits.max_phrase_tokens, param, "send phrases, not documents"
            )
        words = [normalise(token.text) for token in tokens]
        if "" in words:
            raise InputError(
                "the token is empty; leave it out", param=f"{param}.tokens[{words.index('')}]", code="empty_phrase"
            )
        tags = _column([token.pos for token in tokens], "pos", param)
        heads = _column([token.head for token in tokens], "head", param)
        relations = _column([token.relation for token in tokens], "relation", param)
        if tags:
            self._warn("tag", tags, self._embedder.tags, "an unknown tag")
        if not (heads or relations):
            return Phrase(words, tags)
        if not (heads and relations):
            raise InputError("send head and relation together, or neither", param=param, code="invalid_parse")
        if fault := tree_fault(heads):
            raise InputError(f"the parse is not a tree: {fault}", param=param, code="invalid_parse")
        attached = [relation for relation, head in zip(relations, heads, strict=True) if head]
        self._warn("relation", attached, self._embedder.relations, "a rare relation, with the shared weights")
        return Phrase(words, tags, Arcs([head - 1 if head else word for word, head in enumerate(heads)], relations))

    def _warn(self, kind: str, names: Sequence[str], labels: Labels, last_resort: str) -> None:
        for name in dict.fromkeys(names):
            if not labels.knows(name) and len(self.warnings) < _MOST_WARNINGS:
                found = labels.find(name)
                used = last_resort if found == labels.unknown else excerpt(labels.names[found])
                if (warning := f"the model has no {kind} {excerpt(name)}; it was read as {used}") not in self.warnings:
                    self.warnings.append(warning)


def _column(values: Sequence[T | None], field: str, param: str) -> list[T] | None:
    given = [value for value in values if value is not None]
    if given and len(given) < len(values):
        place = f"{param}.tokens[{values.index(None)}]"
        raise InputError(f"{field} is missing; give it for every token or for none", param=place, code="invalid_parse")
    return given or None
