"""Gathering a model's tables of misspellings and variants."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import chain, pairwise

from phrasevec.arrays import Floats
from phrasevec.text.respelling import fold_letters
from phrasevec.text.rewriting import Rewrites
from phrasevec.text.tokeniser import tokenise
from training.build.digests import Files
from training.build.workspace import Workspace
from training.corpus.plain_text import file_shards, text_shards
from training.corpus.tally import add_up
from training.reading.abbreviations import listed_abbreviations, spaced_codes, spaced_initials
from training.reading.compounds import compounds, without_false_joins
from training.reading.misspellings import without_vowels
from training.reading.numerals import TELLING_ROMAN, numerals
from training.words.teachers.vocabulary import WordList

_TRANSCRIBED = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj"})
_INITIALISED_WORDS = 60_000


def count_pairs(
    workspace: Workspace, files: Files, phrases: Sequence[str], words: list[str]
) -> Counter[tuple[str, str]]:
    """Of neighbours that spell one word, or of which the second is a Roman numeral."""
    shards = chain(file_shards(files), text_shards(phrases))
    return add_up(workspace.map("pairs", partial(_pairs_in, words=words), shards), workspace.folder)


def _pairs_in(paragraphs: list[str], words: list[str]) -> Counter[tuple[str, str]]:
    known = set(words)
    pairs = (pair for paragraph in paragraphs for pair in pairwise(tokenise(paragraph, version=2)))
    return Counter((first, second) for first, second in pairs if first + second in known or second in TELLING_ROMAN)


def count_lower_case(workspace: Workspace, files: Files) -> Counter[str]:
    """The words that the corpus writes with no capital, which names are not."""
    return add_up(workspace.map("lower-case", _lower_case_in, file_shards(files)), workspace.folder)


def _lower_case_in(paragraphs: list[str]) -> Counter[str]:
    return Counter(filter(str.islower, re.findall("[A-Za-z]+", " ".join(paragraphs))))


def gather_rewrites(
    listed: WordList,
    meanings: Floats,
    pairs: Counter[tuple[str, str]],
    lower_case: Collection[str],
    lemmas: Mapping[str, str],
    function_words: Collection[str],
) -> Rewrites:
    """With no terms yet. Of two entries for one run, the later wins."""
    words, known = listed.words, set(listed.words)
    variants = (
        _transcriptions(listed.spellings.values(), known)
        | spaced_initials(words[:_INITIALISED_WORDS])
        | spaced_codes(words, function_words)
        | without_false_joins(compounds(listed, meanings, pairs, lemmas, function_words), words, lower_case)
        | numerals(pairs, function_words)
    )
    # Variants are found in one pass, so what an abbreviation stands for must already be in its final form.
    abbreviations = {short: variants.get(long, long) for short, long in listed_abbreviations().items()}
    variants |= abbreviations
    variants |= {" ".join(short): long for short, long in abbreviations.items() if _are_initials(short, long)}
    misspellings = without_vowels(words, known) | listed.misspellings
    return Rewrites({wrong: right for wrong, right in misspellings.items() if wrong not in variants}, variants, {})


def _are_initials(short: str, long: str) -> bool:
    return short == "".join(word[0] for word in long.split())


def _transcriptions(spellings: Collection[str], known: Collection[str]) -> dict[str, str]:
    """Some letters are also written as two: "müller" is both "muller" and "mueller"."""
    both = ((fold_letters(one.translate(_TRANSCRIBED)), fold_letters(one)) for one in spellings if not one.isascii())
    return {long: short for long, short in both if long != short and len(short) > 4 and short in known}
