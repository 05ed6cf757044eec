"""Reading a token that is not in the vocabulary as words that are, by rule. It is part of tokeniser 2."""

import re
from collections.abc import Mapping

import regex
from anyascii import anyascii

from phrasevec.text.amounts import plain_number

_LATIN = regex.compile(r"[\p{Latin}\u2044--\p{ASCII}]\p{M}*|(?<=[a-z])\p{M}+", regex.V1)
is_initials = re.compile(r"[a-z](\. ?[a-z])+\.?").fullmatch
_is_code = re.compile(r"(?=.*[0-9])[a-z0-9.,-]+").fullmatch
_code_parts = re.compile(r"[0-9]+(?:st|nd|rd|th|0s)$|[a-z]+|[0-9.,]+").findall
_IDLE_HYPHEN = re.compile(r"(?<![0-9])-|-(?![0-9])")
_MOST_CODE_PARTS = 6  # a token with more is a hash or a key, and its parts mean nothing
_SHORTEST_PART, _LONGEST_COMPOUND, _COMMON_WORDS = 4, 30, 10_000


def fold_letters(token: str) -> str:
    """Latin letters as ASCII: "łódź" is "lodz". Other scripts would lose too much."""
    if token.isascii():
        return token
    return _LATIN.sub(lambda letter: anyascii(letter[0]).lower(), token, concurrent=False) or token


def respell(token: str, ids: Mapping[str, int]) -> str:
    """One word or several, with spaces between them. `ids` are the vocabulary's, commonest first."""
    token = fold_letters(token)
    if token in ids:
        return token
    if token.isalpha():
        return _split_compound(token, ids)
    if is_initials(token):
        return "".join(filter(str.isalpha, token))
    return split_code(token, ids) if _is_code(token) else token


def split_code(token: str, ids: Mapping[str, int]) -> str:
    """Letters and digits go apart, and a hyphen only parts two numbers: "str-de197" is "strde 197"."""
    joined = _IDLE_HYPHEN.sub("", token)
    if joined in ids or len(parts := _code_parts(joined)) > _MOST_CODE_PARTS:
        return joined
    return " ".join(map(plain_number, parts))


def _split_compound(word: str, ids: Mapping[str, int]) -> str:
    """Two common words with no space between them."""
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART + 1) if len(word) <= _LONGEST_COMPOUND else ():
        if max(ids.get(word[:cut], _COMMON_WORDS), ids.get(word[cut:], _COMMON_WORDS)) < _COMMON_WORDS:
            return f"{word[:cut]} {word[cut:]}"
    return word
