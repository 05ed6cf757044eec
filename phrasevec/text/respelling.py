"""Reading a word that is not in the vocabulary as words that are, by rule."""

import re
from collections.abc import Mapping

import regex
from anyascii import anyascii

from phrasevec.text.amounts import plain_number

# These scripts put no spaces between words, or say as much in one character as others do in a short word.
BY_CHARACTER = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"

_LATIN = regex.compile(r"[\p{Latin}\u2044--\p{ASCII}]\p{M}*|(?<=[a-z])\p{M}+", regex.V1)
_CHARACTER = regex.compile(rf"({BY_CHARACTER}\p{{M}}*)")
is_initials = re.compile(r"[a-z](\. ?[a-z])+\.?").fullmatch
_is_code = re.compile(r"(?!-)(?=.*[0-9])[a-z0-9.,-]+").fullmatch  # a hyphen at the start is a minus sign
_code_parts = re.compile(r"[0-9]+(?:st|nd|rd|th|0s)$|[a-z]+|[0-9.,]+").findall
_IDLE_HYPHEN = re.compile(r"(?<![0-9])-(?=.)|(?<=.)-(?![0-9])")
_MOST_CODE_PARTS = 6  # a token with more is a hash or a key, and its parts mean nothing
_SHORTEST_PART, _LONGEST_COMPOUND, _COMMON_WORDS = 4, 30, 10_000


def fold_letters(word: str) -> str:
    """Write Latin letters as ASCII: "łódź" is "lodz". Other scripts would lose too much."""
    if word.isascii():
        return word
    return _LATIN.sub(lambda letter: anyascii(letter[0]).lower(), word, concurrent=False) or word


def respell(word: str, ids: Mapping[str, int]) -> str:
    """Return one word or several, with spaces between them. `ids` are the vocabulary's, commonest first."""
    word = fold_letters(word)
    if word in ids:
        return word
    if is_initials(word):
        return "".join(filter(str.isalpha, word))
    if _is_code(word):
        return split_code(word, ids)
    return _split_compound(word, ids) if word.isascii() and word.isalpha() else word


def split_characters(word: str) -> list[str]:
    """Part each Chinese, Japanese, Korean or Thai character from its neighbours."""
    return [word] if word.isascii() else [piece for piece in _CHARACTER.split(word, concurrent=False) if piece]


def join_code(word: str) -> str:
    """Keep a hyphen only where it parts two numbers."""
    return _IDLE_HYPHEN.sub("", word)


def split_code(word: str, ids: Mapping[str, int]) -> str:
    """Part letters from digits, unless the vocabulary has the code: "str-de197" is "strde 197"."""
    joined = join_code(word)
    if joined in ids or len(parts := _code_parts(joined)) > _MOST_CODE_PARTS:
        return joined
    return " ".join(map(plain_number, parts))


def _split_compound(word: str, ids: Mapping[str, int]) -> str:
    """Part two common words that have no space between them."""
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if len(word) <= _LONGEST_COMPOUND else ():
        if max(ids.get(word[:cut], _COMMON_WORDS), ids.get(word[cut:], _COMMON_WORDS)) < _COMMON_WORDS:
            return f"{word[:cut]} {word[cut:]}"
    return word
