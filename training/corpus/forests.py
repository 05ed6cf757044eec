"""Many phrases as one forest."""

from collections.abc import Sequence

import numpy as np

from phrasevec.embedder import Embedder
from phrasevec.text.forest import Forest, Layout
from phrasevec.text.phrase import Phrase


def parse_phrases(embedder: Embedder, phrases: Sequence[str | Phrase]) -> Forest:
    """As the service parses them, so that a composer learns to live with the parser's mistakes."""
    batch = embedder.batch(phrases)
    return concatenate([embedder.analyse(batch[part]).forest for part in batch.slices()])


def concatenate(forests: Sequence[Forest]) -> Forest:
    layout = Layout([length for forest in forests for length in forest.layout.lengths.tolist()])
    columns = [(part.words, part.tags, part.heads - part.layout.starts, part.relations) for part in forests]
    words, tags, heads, relations = np.concatenate([np.empty((4, 0), np.int64), *columns], axis=1)
    return Forest(layout, words, tags, heads + layout.starts, relations)
