"""Parsing paragraphs in context with spaCy."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from phrasevec.errors import UserError
from training.corpus.parsed import ParsedShard, ParsedWord

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span

_BATCH_CHARACTERS = 30_000  # spaCy's memory follows the size of a batch: about 3 kB a character


@cache
def load_pipeline(model: str) -> "Language":
    import spacy  # slow to import, and a treebank does not need it

    try:
        return spacy.load(model, exclude=["ner"])
    except OSError:
        raise UserError(
            f"spaCy has no model {model}; run `python -m spacy download {model}`, or name a folder"
        ) from None


def pipeline_id(model: str) -> str:
    pipeline = load_pipeline(model)
    if not any("token.dep" in pipeline.get_pipe_meta(name).assigns for name in pipeline.pipe_names):
        raise UserError(f"the spaCy model {model} has no dependency parser; name one that has")
    return "{lang}_{name}-{version}".format(**pipeline.meta)


def parse_shard(paragraphs: list[str], model: str) -> ParsedShard:
    pipeline = load_pipeline(model)
    documents = (document for batch in _batches(paragraphs) for document in pipeline.pipe(batch, batch_size=len(batch)))
    return ParsedShard.from_sentences(_words(sentence) for document in documents for sentence in document.sents)


def _batches(paragraphs: list[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for paragraph in paragraphs:
        if batch and size + len(paragraph) > _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append(paragraph)
        size += len(paragraph)
    yield batch


def _words(sentence: "Span") -> list[ParsedWord]:
    return [
        ParsedWord(
            form=token.text,
            lemma=token.lemma_ or token.text,
            tag=token.pos_ or token.tag_ or "X",
            relation="root" if token.head == token else token.dep_,
            head=token.head.i - sentence.start,
            space_after=bool(token.whitespace_),
        )
        for token in sentence
    ]
