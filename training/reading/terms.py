"""Terms: phrases that are not the sum of their words, and so get rows of their own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats, norms, unit
from phrasevec.text.batch import Batch
from phrasevec.text.forest import Layout
from training.corpus.held_out import HeldOut
from training.learning.param import scatter
from training.words.teachers.phrases import ChosenPhrases
from training.words.teachers.settings import Reading
from training.words.teachers.space import WordSpace

_INFLECTED_WORDS = 20_000
_OWNERS = ("my", "your", "his", "her", "our", "their", "one 's", "someone 's")
_OWNER = re.compile(f"(?<= )(?:{'|'.join(_OWNERS)})(?= )")


class Terms(NamedTuple):
    names: list[str]
    rows: Floats
    forms: dict[str, str]  # each way to write one, to its name


def choose_terms(
    wanted: Reading,
    words: Sequence[str],
    phrases: ChosenPhrases,
    space: WordSpace,
    lemmas: Mapping[str, str],
    held_out: HeldOut,
) -> Terms:
    """The phrases whose targets are farthest from the sums of their words. A term's row is its target."""
    candidates, is_idiom = list(phrases.possible_terms), np.array(list(phrases.possible_terms.values()), bool)
    batch = Batch.of(candidates, {word: rank for rank, word in enumerate(words)})
    sums = scatter(Layout(batch.lengths).phrases, space.words[batch.ids], len(candidates))
    targets, literal = space.term_targets, unit(sums)
    cosines = np.vecdot(targets, literal)
    names = list(map(" ".join, candidates))
    one_for_any_owner = {_OWNER.sub("", names[row]): row for row in cosines.argsort(kind="stable")[::-1].tolist()}
    ranked = np.array(sorted(one_for_any_owner.values(), key=cosines.__getitem__), np.int64)
    chosen = np.concatenate([ranked[is_idiom[ranked]][: wanted.idioms], ranked[~is_idiom[ranked]][: wanted.terms]])
    # Teachers read an idiom half literally.
    push = (wanted.idiom_push * is_idiom * cosines)[:, None].astype(np.float32)
    rows = (unit(targets - push * literal) * norms(sums))[chosen]
    names = [names[row] for row in chosen.tolist()]

    inflections = defaultdict(list)
    for word in words[:_INFLECTED_WORDS]:
        inflections[lemmas.get(word, word)].append(word)
    forms = {form: name for name in names for form in _forms(name, inflections) if form.split() not in held_out}
    return Terms(names, rows, forms | dict(zip(names, names, strict=True)))


def _forms(name: str, inflections: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """With any owner, and with its first word or its last inflected."""
    for first, *middle, last in (_OWNER.sub(owner, name).split() for owner in (r"\g<0>", *_OWNERS)):
        yield from (" ".join([word, *middle, last]) for word in (first, *inflections.get(first, ())))
        yield from (" ".join([first, *middle, word]) for word in inflections.get(last, ()) if word.endswith("s"))
