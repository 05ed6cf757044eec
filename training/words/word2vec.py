"""Writing a word table for other tools."""

from pathlib import Path

import numpy as np
from xopen import xopen

from phrasevec.errors import UserError
from phrasevec.files import replacing
from phrasevec.progress import say
from phrasevec.text.vocabulary import Vocabulary


def write_word2vec(vocabulary: Vocabulary, out: Path) -> None:
    """A space ends a word in this format, so one inside a word becomes an underscore."""
    if out.is_dir():
        raise UserError(f"{out} is a folder; name a file, such as {out / 'words.txt'}")
    binary, numbers = ".bin" in (suffix.lower() for suffix in out.suffixes[-2:]), b" ".join([b"%.6g"] * vocabulary.dim)
    with replacing(out) as draft, xopen(draft, "wb", threads=0) as file:
        file.write(b"%d %d\n" % (len(vocabulary.words), vocabulary.dim))
        for word, row in zip(vocabulary.words, vocabulary.rows[np.arange(len(vocabulary.words))], strict=True):
            values = row.astype("<f4").tobytes() if binary else numbers % tuple(row.tolist())
            file.write(b"%s %s\n" % (word.replace(" ", "_").encode(), values))
    say(f"wrote {len(vocabulary.words):,} words of {vocabulary.dim} dimensions to {out}")
