"""Which words are inflections of one another, and which are function words."""

from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np

from phrasevec.arrays import Ints


def lemma_ids(words: Sequence[str], uses: Counter[tuple[str, str, str]], function_tags: Collection[str]) -> Ints:
    """For each word, the id of its usual lemma, or -1 for a function word."""
    ids = {word: i for i, word in enumerate(words)}
    votes: Counter[tuple[int, int]] = Counter()
    for (word, lemma, tag), count in uses.items():
        if word in ids:
            votes[ids[word], -1 if tag in function_tags else ids.get(lemma, ids[word])] += count
    lemmas = np.arange(len(words))
    for (word_id, lemma_id), _ in reversed(votes.most_common()):
        lemmas[word_id] = lemma_id
    # "meetings" leads to "meeting", and that may lead on to "meet": all three get one id.
    onward = np.where(lemmas >= 0, lemmas[lemmas], -1)
    return np.where(onward >= 0, onward, lemmas)
