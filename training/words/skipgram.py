"""Skip-gram word vectors, through gensim."""

import logging
import pickle
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from phrasevec.arrays import Floats, Ints
from phrasevec.files import replacing
from training.corpus.numbering import Numbering
from training.corpus.parsed import ParsedShard
from training.corpus.parsing import Corpus
from training.settings import Section
from training.words.table import WordTable

_RATE = 0.025
_MOST_EPOCHS = 100
_NEVER_THINNED = 20  # occurrences, so that a small corpus keeps its ordinary words


class SkipGramSettings(Section):
    """The language-model objectives take the same window, negatives and thinning."""

    epochs: PositiveInt = 2
    least_tokens: NonNegativeInt = 6_000_000  # a small corpus gets more epochs, until it has been read this much
    window: PositiveInt = 5
    negatives: PositiveInt = 5
    thinning: PositiveFloat = 1e-4  # word2vec's `sample`
    seed: NonNegativeInt = 0

    def threshold(self, tokens: int) -> float:
        return max(self.thinning * tokens, _NEVER_THINNED)


def chance_to_keep(counts: Ints, settings: SkipGramSettings) -> Floats:
    rarity = settings.threshold(int(counts.sum())) / np.maximum(counts, 1)
    chances: Floats = np.minimum(np.sqrt(rarity) + rarity, 1).astype(np.float32)
    return chances


def fit_skipgram(
    checkpoint: Path,
    corpus: Corpus,
    numbering: Numbering,
    words: Sequence[str],
    counts: Ints,
    dim: int,
    settings: SkipGramSettings,
) -> WordTable:
    """On one thread, since gensim's threads race and the result would not repeat."""
    from gensim.models import Word2Vec

    logging.getLogger("gensim").setLevel(logging.ERROR)  # it warns each time the rate is set by hand
    if checkpoint.exists():
        model, done = pickle.loads(checkpoint.read_bytes())
    else:
        model, done = Word2Vec(vector_size=dim, sg=1, min_count=1, sorted_vocab=0, workers=1, seed=settings.seed), 0
        model.window, model.negative = settings.window, settings.negatives
        # gensim takes 0 for no thinning, and reads 1 or more as a count, which it multiplies by 2.618.
        share = settings.threshold(counts.sum()) / counts.sum()
        model.sample = share if share < 1 else 0
        model.build_vocab_from_freq(dict(zip(words, counts.tolist(), strict=True)))
    epochs = max(settings.epochs, min(settings.least_tokens // corpus.tokens, _MOST_EPOCHS))
    rates = np.linspace(_RATE, _RATE / 250, epochs * len(corpus.shards) + 1).tolist()
    spellings = np.array(words, object)
    for epoch in range(done, epochs):
        shards = corpus.map(f"skip-gram, epoch {epoch + 1} of {epochs}", partial(_known_words, numbering=numbering))
        for step, (ids, breaks) in enumerate(shards, epoch * len(corpus.shards)):
            sentences = [sentence.tolist() for sentence in np.split(spellings[ids], breaks)]
            start, end = rates[step : step + 2]
            model.train(sentences, total_examples=len(sentences), epochs=1, start_alpha=start, end_alpha=end)
        with replacing(checkpoint) as draft:
            draft.write_bytes(pickle.dumps((model, epoch + 1)))
    rows = [model.wv.key_to_index[word] for word in words]
    return WordTable(list(words), model.wv.vectors[rows], model.syn1neg[rows])


def _known_words(shard: ParsedShard, numbering: Numbering) -> tuple[Ints, Ints]:
    """Their ids, and where among them each new sentence starts."""
    text = numbering(shard)
    known = text.words >= 0
    return text.words[known], np.flatnonzero(np.diff(text.starts[known])) + 1
