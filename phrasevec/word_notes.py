"""What a reply says about a phrase's words: which are unknown, and which were read as others."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from typing_extensions import TypedDict

from phrasevec.text.batch import Batch, Reading
from phrasevec.text.vocabulary import Vocabulary


class ReadAs(TypedDict):
    """A word or a few as they were written, in lower case, and what the model took them for."""

    written: str
    read: str


class WordNotes(TypedDict):
    unknown: Sequence[str]
    read_as: Sequence[ReadAs]


NO_NOTES = WordNotes(unknown=(), read_as=())


def word_notes(batch: Batch, vocabulary: Vocabulary) -> list[WordNotes]:
    """For each phrase. Most get `NO_NOTES` itself."""
    readings = defaultdict(list, {phrase: list(some) for phrase, some in batch.readings.items() if some})
    if positions := (batch.ids == vocabulary.unknown).nonzero()[0].tolist():
        unknown = [batch.words[position] for position in positions]
        for position, word, meant in zip(positions, unknown, vocabulary.intended(unknown), strict=True):
            readings[bisect_right(batch.offsets, position) - 1].append(Reading(word, meant or word, is_unknown=True))
    notes = [NO_NOTES] * len(batch)
    for phrase, found in readings.items():
        distinct = dict.fromkeys(found)
        notes[phrase] = {
            "unknown": [written for written, _, is_unknown in distinct if is_unknown],
            "read_as": [{"written": written, "read": read} for written, read, _ in distinct if written != read],
        }
    return notes


def together(first: WordNotes, second: WordNotes) -> WordNotes:
    """For a pair of phrases, with nothing twice."""
    if first is NO_NOTES or second is NO_NOTES:
        return second if first is NO_NOTES else first
    read_as = {(one["written"], one["read"]): one for one in (*first["read_as"], *second["read_as"])}
    return {"unknown": list(dict.fromkeys([*first["unknown"], *second["unknown"]])), "read_as": list(read_as.values())}
