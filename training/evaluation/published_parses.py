"""The tags and relations that benchmark files give their phrases, which the papers use in place of a parser."""

from contextlib import suppress
from pathlib import Path

from phrasevec.text.phrase import Arcs, Phrase
from phrasevec.text.tokeniser import normalise
from training.evaluation import benchmarks as read

PHRASE_TYPES = {
    "adjectivenouns": (("ADJ", "NOUN"), Arcs((1, 1), ("amod", "root"))),
    "compoundnouns": (("NOUN", "NOUN"), Arcs((1, 1), ("compound", "root"))),
    "verbobjects": (("VERB", "NOUN"), Arcs((0, 0), ("root", "dobj"))),
}
# By how a Penn Treebank tag starts. The first that fits wins.
_UNIVERSAL_TAGS = {
    "NNP": "PROPN",
    "NN": "NOUN",
    "JJ": "ADJ",
    "VB": "VERB",
    "MD": "AUX",
    "RB": "ADV",
    "RP": "ADP",
    "IN": "ADP",
    "DT": "DET",
    "WDT": "DET",
    "CD": "NUM",
    "CC": "CCONJ",
    "PRP": "PRON",
    "WP": "PRON",
    "TO": "PART",
    "POS": "PART",
}


def mitchell_lapata_parses(folder: Path) -> dict[str, Phrase]:
    """Each phrase has the relation of its type."""
    return {
        text: Phrase(tuple(normalise(text).split()), tags, arcs)
        for kind, (tags, arcs) in PHRASE_TYPES.items()
        for pair in read.mitchell_lapata(folder, kind)
        for text in (pair.left, pair.right)
    }


def read_published_parses(folder: Path) -> dict[str, Phrase]:
    """Of every file that is there. Yu and Dredze's give tags, and their phrases' head is the last word."""
    parses: dict[str, Phrase] = {}
    with suppress(read.MissingBenchmarkError):
        parses |= mitchell_lapata_parses(folder)
    reversals: dict[str, Phrase] = {}  # for Turney's ten choices
    for questions in (read.ppdb_bigrams, read.semeval, read.turney):
        for split in ("train", "dev", "test"):
            with suppress(read.MissingBenchmarkError):
                for question in questions(folder, split):
                    words = question.phrase.split()
                    if len(words) == 2:
                        parses.setdefault(question.phrase, _bigram(words, question.tags))
                        reversals[" ".join(words[::-1])] = _bigram(words[::-1], question.tags[::-1])
    return reversals | parses


def _bigram(words: list[str], penn_tags: tuple[str, ...]) -> Phrase:
    tags = tuple(next((new for old, new in _UNIVERSAL_TAGS.items() if tag.startswith(old)), "X") for tag in penn_tags)
    relation = {"ADJ": "amod", "DET": "det"}.get(tags[0], "compound")
    return Phrase(tuple(map(normalise, words)), tags, Arcs((1, 1), (relation, "root")))
