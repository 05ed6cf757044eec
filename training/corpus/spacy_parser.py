"""Parsing paragraphs in context with spaCy."""

from functools import cache
from typing import TYPE_CHECKING

from phrasevec.errors import UserError
from training.corpus.parsed import ParsedShard, ParsedWord

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Span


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
    documents = load_pipeline(model).pipe(paragraphs, batch_size=64)
    return ParsedShard.from_sentences(_words(sentence) for document in documents for sentence in document.sents)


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
