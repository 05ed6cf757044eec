"""Real phrases of mixed length, none of them twice, cut from any English text."""

import random
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import Path
from string import ascii_lowercase

from phrasevec.text.vocabulary import Vocabulary
from training.corpus.plain_text import text_shards
from training.corpus.sources import find_files, read_lines

# A phrase is what lies between punctuation and the words that join clauses and phrases.
_BREAKS = re.compile(
    r"[^\w\s'-]|\b(?:is|are|was|were|be|been|has|have|had|and|or|but|that|which|who|when|where|while|it|he|she|they"
    r"|in|on|at|to|by|with|from|as|for|after|before|during|into)\b"
)
LONGEST = 8


def real_phrases(corpus: Path, count: int) -> list[str]:
    """As they stand in the text: capitals, digits, hyphens and rare names included."""
    found: dict[str, None] = {}
    for paragraphs in (shard for file in find_files([corpus]) for shard in text_shards(read_lines(file))):
        found |= dict.fromkeys(_cut(paragraphs))
        if len(found) >= count:
            break
    phrases = list(islice(found, count))
    random.Random(0).shuffle(phrases)
    return phrases


def messy(phrases: list[str], vocabulary: Vocabulary) -> list[str]:
    """The same phrases with a tenth of their words made unknown, and punctuation in every third."""
    rng = random.Random(0)

    def mistyped(word: str) -> str:
        while word.lower() in vocabulary:
            place = rng.randrange(len(word) + 1)
            word = word[:place] + rng.choice(ascii_lowercase) + word[place:]
        return word

    def spoil(phrase: str) -> str:
        words = [mistyped(word) if rng.random() < 0.1 else word for word in phrase.split()]
        if rng.random() < 1 / 3:
            place = rng.randrange(len(words))
            words[place] = rng.choice(["{},", "({})", "{}.", "{} -", '"{}"']).format(words[place])
        return " ".join(words)

    return list(map(spoil, phrases))


def _cut(paragraphs: list[str]) -> Iterable[str]:
    stretches = (stretch.split() for paragraph in paragraphs for stretch in _BREAKS.split(paragraph))
    return (" ".join(words) for words in stretches if 0 < len(words) <= LONGEST and words[0][0].isalnum())
