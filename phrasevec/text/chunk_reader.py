"""Reading many texts as the normaliser does, but with no Python for most of their words.

A chunk is what lies between two spaces. Most chunks are known words that no rule changes, and most others repeat, so
each is read alone and remembered. Only a text in which a rule may reach from one chunk to the next is read whole.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import chain, compress
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Ints, offsets_of, ranges
from phrasevec.text.amounts import NUMBER_WORDS
from phrasevec.text.batch import Batch, Reading
from phrasevec.text.normaliser import MOST_WORDS, Normaliser, token_form
from phrasevec.text.remembering import remembering
from phrasevec.text.runs import END, START, Neighbours
from phrasevec.text.tokeniser import split_chunks
from phrasevec.text.tokens import Kind, Token

FEW_TEXTS = 8  # for so few, arrays cost more than they save

_NEVER, _UNLESS_LAST, _ALWAYS = range(3)
_has_digit = re.compile("[0-9]").search
_is_one_token = re.compile("[a-z]+|,").fullmatch


class _Piece(NamedTuple):
    """What was read from a chunk, or from a whole text."""

    words: Sequence[str] = ()
    ids: Sequence[int] = ()
    readings: Sequence[Reading] = ()
    written_length: int = 0


class _Chunk(NamedTuple):
    piece: _Piece = _Piece()
    length: int = 0  # the most words that it has, written or read
    first: int = 0  # the numbers of the words at its ends, before any variant is replaced
    last: int = 0
    needs_context: int = _ALWAYS


class ChunkReader:
    def __init__(self, normaliser: Normaliser, id_of: Mapping[str, int], variants: Mapping[str, str]) -> None:
        self._normaliser, self._id_of = normaliser, id_of
        self._needs_reading = np.array([*(not _is_one_token(word) for word in id_of), True])
        self._needs_reading[[id_of[word] for word in (*variants, *NUMBER_WORDS) if word in id_of]] = True
        unknown = {START, END, *" ".join(variants).split()}.difference(id_of)
        self._more_ids = {word: i for i, word in enumerate(unknown, len(id_of) + 1)}
        self._joined = Neighbours(variants, self._number)
        self._remembered = remembering(self._read_chunk, len)

    def batch(self, texts: Sequence[str]) -> Batch:
        if 0 < len(texts) <= FEW_TEXTS:
            return _joined([self._piece(*self._normaliser.read(text)) for text in texts])
        # A text with a digit is read whole, so one digit stands for all its chunks.
        plain = Batch.of(split_chunks(["0" if _has_digit(text) else text for text in texts]), self._id_of)
        places = self._needs_reading.take(plain.ids).nonzero()[0].tolist()
        read = list(map(self._remembered, map(plain.words.__getitem__, places)))
        places, chunks = list(compress(places, read)), list(filter(None, read))
        pieces = {place: chunk.piece for place, chunk in zip(places, chunks, strict=True)}
        owners = np.arange(len(plain)).repeat(plain.lengths)
        for text in self._needing_context(plain, owners, places, chunks):
            start, end = plain.offsets[text : text + 2]
            pieces.update(dict.fromkeys(range(start, end), _Piece()))
            pieces[start] = self._piece(*self._normaliser.read(texts[text]))
        return _spliced(plain, owners, pieces) if pieces else plain

    def _needing_context(self, plain: Batch, owners: Ints, places: list[int], chunks: list[_Chunk]) -> set[int]:
        """Find the texts that must be read whole, given the chunks at some places. The others are plain words."""
        filled = np.flatnonzero(plain.lengths)
        bounds = np.array(plain.offsets)
        starts, ends = bounds[filled], bounds[filled + 1] - 1

        def of_each(field: str, if_plain: Ints | int) -> Ints:
            values = np.full(len(owners), if_plain, np.int64)
            values[places] = list(map(attrgetter(field), chunks))
            return values

        needs, firsts = of_each("needs_context", _NEVER), of_each("first", plain.ids)
        is_needy = needs != _NEVER
        is_needy[ends] = needs[ends] == _ALWAYS
        is_long = np.add.reduceat(of_each("length", 1), starts) > MOST_WORDS
        following = np.roll(firsts, -1)
        following[ends] = self._more_ids[END]
        # Each gap after a chunk, and then the one before each text, may lie inside a variant.
        before = np.concatenate([of_each("last", plain.ids), np.full(len(starts), self._more_ids[START])])
        in_variant = self._joined.find(before, np.concatenate([following, firsts[starts]]))
        return set(np.concatenate([owners[is_needy], filled[is_long], np.append(owners, filled)[in_variant]]).tolist())

    def _read_chunk(self, chunk: str) -> _Chunk | None:
        """Give None for a rare word that no rule changes, as most of those in names are."""
        if chunk not in self._id_of and chunk not in self._more_ids and self._normaliser.keeps(chunk):
            return None
        if not (alone := self._normaliser.read_alone(chunk)):
            return _Chunk()
        piece, before = self._piece(alone.written, alone.tokens), " ".join(alone.forms).split()
        length, needs_context = max(len(piece.words), piece.written_length), _UNLESS_LAST if alone.is_open else _NEVER
        return _Chunk(piece, length, self._number(before[0]), self._number(before[-1]), needs_context)

    def _piece(self, written: list[str], tokens: list[Token]) -> _Piece:
        words, unknown = " ".join(map(token_form, tokens)).split(), len(self._id_of)
        return _Piece(words, [self._id_of.get(word, unknown) for word in words], readings_of(tokens), len(written))

    def _number(self, word: str) -> int:
        """Give a word its id, or another number if only the table of variants has it."""
        return self._more_ids.get(word) or self._id_of.get(word, len(self._id_of))


def readings_of(tokens: Sequence[Token]) -> list[Reading]:
    """List the tokens that were read as others. A code that only gained spaces is still as it was written."""
    return [
        Reading(token.written, token.form, token.kind is Kind.MISSPELLING)
        for token in tokens
        if token.written != token.form and not token.is_respaced_code
    ]


def _joined(pieces: list[_Piece]) -> Batch:
    """Make each piece a phrase."""
    words, ids, readings, written_lengths = zip(*pieces, strict=True)
    flat = list(chain.from_iterable(words)), np.fromiter(chain.from_iterable(ids), np.int64)
    return Batch(*flat, list(map(len, words)), {}, dict(compress(enumerate(readings), readings)), list(written_lengths))


def _spliced(plain: Batch, owners: Ints, pieces: Mapping[int, _Piece]) -> Batch:
    """Put each piece in the place of a word. Within a text, those that have readings come in order."""
    places, new = np.fromiter(pieces, np.int64, len(pieces)), _joined(list(pieces.values()))
    counts, written_counts = np.ones((2, len(owners)), np.int64)
    counts[places], written_counts[places] = new.lengths, new.written_lengths
    offsets, bounds = offsets_of(counts), np.array(plain.offsets)
    ids, words = plain.ids.repeat(counts), np.array(plain.words, object).repeat(counts)
    changed = ranges(offsets[places], counts[places])
    ids[changed], words[changed] = new.ids, np.array(new.words, object)
    readings: dict[int, Sequence[Reading]] = {}
    for text, some in zip(owners[places[list(new.readings)]].tolist(), new.readings.values(), strict=True):
        readings[text] = [*readings[text], *some] if text in readings else some
    lengths, written = (np.diff(totals[bounds]).tolist() for totals in (offsets, offsets_of(written_counts)))
    return Batch(words.tolist(), ids, lengths, {}, readings, written)
