"""The one reading of a text, which the embedder and the matcher share."""

import re
from collections.abc import Container, Mapping, Sequence
from itertools import chain, islice, pairwise
from operator import attrgetter
from typing import NamedTuple

from phrasevec.text.amounts import NUMBER_WORDS
from phrasevec.text.numbers import find_numbers
from phrasevec.text.numerals import CHINESE, value_of
from phrasevec.text.remembering import remembering
from phrasevec.text.respelling import fold_letters, is_initials, respell, split_characters
from phrasevec.text.rewrites import Rewrites
from phrasevec.text.runs import END, START, Runs
from phrasevec.text.tokeniser import ends_open, prepare, split_on_spaces, split_prepared, words_around_stops
from phrasevec.text.tokens import Kind, Token

VERSION = 3  # part of every model's fingerprint, so raise it in any release that changes how a text is read
MOST_WORDS = 256  # the parser scores every pair of words, so a phrase that would grow past this is left as it is
ORDINARY_WORDS = 20_000  # a rarer word is as likely a name

_MOST_NUMBERS = 16  # each costs as much as composing a phrase, and text is read before it can be refused
_MOST_INITIALS = 2  # only so short an abbreviation is read by the word that follows it
_has_numeral = re.compile(f"[0-9{CHINESE}]").search
_is_number = re.compile("[0-9.,]*[0-9](st|nd|rd|th|s)?").fullmatch
_IDLE_HYPHEN = re.compile(r"^-(?=\w)|(?<=\w)-$")  # between a number and a word, as in "500ml-bottle"
_EDGES = Token(START, START, Kind.SIGN), Token(END, END, Kind.SIGN)
token_form = attrgetter("form")
_SIGN_WORDS = {"&": "and", "+": "plus", "%": "percent"}


class Alone(NamedTuple):
    """How a chunk is read if no variant reaches past its ends."""

    written: list[str]
    forms: list[str]  # of its tokens, before any variant is replaced
    tokens: list[Token]
    is_open: bool  # it is only sure to be read so at the end of a text


class Normaliser:
    """It reads numbers first, then each other word, and then the runs of words that its model lists as variants.

    A word that the vocabulary has as it is written needs no rule, so a model of any language keeps its own words.
    """

    def __init__(self, id_of: Mapping[str, int], rewrites: Rewrites, *, splits_text: bool = True) -> None:
        """`id_of` is the vocabulary, commonest first. Unless it `splits_text`, only spaces part words."""
        self._id_of, self._rewrites, self._splits_text = id_of, rewrites, splits_text
        self._variants = Runs(rewrites.variants)
        self._remembered = remembering(self._read_word, len)
        self._remembered_variant = remembering(self._read_variant, _letters_in)

    def tokens(self, text: str) -> list[Token]:
        return self.read(text)[1]

    def read(self, text: str) -> tuple[list[str], list[Token]]:
        """Return a text's words as they are written, which is what limits count, and its tokens."""
        if self._splits_text:
            text = prepare(text)
            written = split_prepared(text) or text.split()
        else:
            written = split_on_spaces(text)
        if len(written) <= MOST_WORDS:
            tokens = self._by_rule(text, written) if self._splits_text else _as_written(written)
            tokens = [_EDGES[0], *tokens, _EDGES[1]]
            tokens = self._with_variants(tokens, _before_stops(tokens, text) if "." in text else ())[1:-1]
            if " ".join(map(token_form, tokens)).count(" ") < MOST_WORDS:
                return written, tokens
        return written, _as_written(written)

    def read_alone(self, chunk: str) -> Alone | None:
        """Read one of `split_chunks`, unless it may be part of a number or may change the reading of its neighbour."""
        written = split_prepared(chunk)
        reaches_out = not written or written[0] == "'" or words_around_stops(chunk)
        if not self._splits_text or reaches_out or _may_have_number(chunk, written):
            return None
        tokens = self._words(written)
        forms, read = list(map(token_form, tokens)), self._with_variants(tokens)
        may_be_initials = read is not tokens and len(forms[-1]) <= _MOST_INITIALS and forms[-1].isalpha()
        return Alone(written, forms, read, may_be_initials or bool(ends_open(chunk)))

    def keeps(self, word: str) -> bool:
        """Tell whether a chunk is a word of plain letters that only a variant could change."""
        return word.isascii() and word.isalpha() and word not in NUMBER_WORDS and self._read_word(word)[0].form == word

    def given(self, words: Sequence[str]) -> list[Token]:
        """Read a caller's own tokens, which keep their places. An unknown one is only read as one known word.

        Letters beside a number are not corrected: they may be those of a code that was read before, and sent back.
        """
        tokens = []
        for place, written in enumerate(words):
            token, *others = self._words([written])
            may_be_code = token.kind is Kind.MISSPELLING and any(map(_is_number, words[max(0, place - 1) : place + 2]))
            is_read = token.form in self._id_of and not others and not may_be_code
            tokens.append(token if is_read else Token(written, written, Kind.WORD))
        return tokens

    def _by_rule(self, text: str, written: list[str]) -> list[Token]:
        if not _may_have_number(text, written):
            return self._words(written)
        tokens, position = [], 0
        for start, end, number in islice(find_numbers(text), _MOST_NUMBERS):
            tokens += self._words(split_prepared(_IDLE_HYPHEN.sub("", text[position:start])))
            tokens.append(self._code_or_quantity(number, tokens) if number.kind is Kind.CODE else number)
            position = end
        return tokens + self._words(split_prepared(_IDLE_HYPHEN.sub("", text[position:])) if position else written)

    def _code_or_quantity(self, code: Token, before: Sequence[Token]) -> Token:
        """A known word such as 5G stays. Only a round amount after an ordinary word is sure: "rice 1500g"."""
        if code.written in self._id_of:
            return code._replace(form=code.written)
        amount = int(value_of(code.form.split()[0].lstrip("<>=-")))
        if before and self._is_ordinary(before[-1].form) and (amount < 100 or not amount % 250):
            return Token(code.written, code.alternative, Kind.QUANTITY)
        return code

    def _words(self, written: Sequence[str]) -> list[Token]:
        return list(chain.from_iterable(map(self._remembered, written)))

    def _read_word(self, word: str) -> tuple[Token, ...]:
        if word in self._id_of or word in self._rewrites.variants:
            return (_token(word, word),)
        if corrected := self._rewrites.misspellings.get(word):
            return (Token(word, corrected, Kind.MISSPELLING),)
        if not word.isascii() and fold_letters(word) in self._rewrites.misspellings:
            return (_token(word, word),)  # without its accent, Cauê would pass for a slip of "cause"
        if len(pieces := split_characters(word)) > 1:
            return tuple(self._words(pieces))
        return (_token(word, respell(word, self._id_of)),)

    def _with_variants(self, tokens: list[Token], apart: Container[int] = ()) -> list[Token]:
        """Return the very same list if the table has none of its runs."""
        forms = list(map(token_form, tokens))
        for start, end, replacement in self._variants.find(forms, apart):
            following = forms[end] if end < len(forms) else END
            read = self._remembered_variant((tuple(tokens[start:end]), replacement, following))
            tokens = tokens[:start] + read + tokens[end:]
        return tokens

    def _read_variant(self, found: tuple[tuple[Token, ...], str, str]) -> list[Token]:
        """Read a run of tokens, given its replacement in the table and the word that follows it."""
        tokens, replacement, following = found
        forms = [*map(token_form, tokens), following]
        run, replacement = _without_context(forms[:-1], replacement)
        short, read = "".join(forms[run]), list(tokens)
        if short.isalpha() and self._may_mean_itself(short, tokens[run.start], replacement, forms[run.stop]):
            replacement = short
        if replacement != " ".join(forms[run]):
            read[run] = [_token(" ".join([token.written for token in tokens[run]]), replacement)]
        return read

    def _may_mean_itself(self, short: str, first: Token, long: str, following: str) -> bool:
        """Tell whether an abbreviation may be a person's initials, as in "H. R. Giger", or begin a code or a word."""
        if following == "'":
            return True
        if " " in long:
            return len(short) == _MOST_INITIALS and following[0].isalnum() and not self._is_ordinary(following)
        begins_code = len(short) == _MOST_INITIALS and following[0].isdigit()
        return not long.isdigit() and (first.kind is Kind.INITIALS or begins_code)

    def _is_ordinary(self, word: str) -> bool:
        is_common = self._id_of.get(word, ORDINARY_WORDS) < ORDINARY_WORDS
        return is_common and word.isalpha() and word not in self._rewrites.names


def _may_have_number(text: str, written: list[str]) -> bool:
    return bool(_has_numeral(text)) or not NUMBER_WORDS.isdisjoint(written)


def _before_stops(tokens: Sequence[Token], text: str) -> set[int]:
    """Find the places of the words that a full stop parts from the next: "Inc. Est. 1950" has no compound."""
    if not (parted := set(words_around_stops(text))):
        return set()
    return {i for i, pair in enumerate(pairwise(token.written for token in tokens)) if pair in parted}


def _token(written: str, form: str) -> Token:
    if value := value_of(form):
        return Token(written, form, Kind.NUMBER if form[0].isdigit() else Kind.WORD, "" if value == form else value)
    if written == form and form.isalpha():
        return Token(written, form, Kind.WORD)
    if any(map(str.isdigit, form)):
        return Token(written, form, Kind.CODE)
    if not any(map(str.isalpha, form)):
        return Token(written, form, Kind.SIGN, _SIGN_WORDS.get(form, ""))
    return Token(written, form, Kind.INITIALS if is_initials(written) else Kind.WORD)


def _letters_in(found: tuple[tuple[Token, ...], str, str]) -> int:
    return sum(len(token.written) for token in found[0]) + len(found[2])


def _as_written(words: Sequence[str]) -> list[Token]:
    return [_token(word, word) for word in words]


def _without_context(forms: Sequence[str], replacement: str) -> tuple[slice, str]:
    """Keep the part of a run that its replacement changes: of "<s> st" and "<s> saint", only the last word."""
    words, start, end = replacement.split(), 0, len(forms)
    if min(end - start, len(words)) > 1 and words[0] == forms[start]:
        start, words = start + 1, words[1:]
    if min(end - start, len(words)) > 1 and words[-1] == forms[end - 1]:
        end, words = end - 1, words[:-1]
    return slice(start, end), " ".join(words)
