"""What the driver's merges cost once a corpus is large, on generated counts.

python -m benchmarks.corpus_cost_merge
"""

import resource
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time

import numpy as np
from scipy.sparse import csr_array

from training.corpus.tally import MOST_KEYS, add_up
from training.words.counts.counting import BLOCK_ROWS, sum_blocks
from training.words.counts.observed import CountingSettings

SHARD_KEYS = 25_000


def tally() -> None:
    """At its worst: no key comes twice, and so many have a high count that the result is as large as it may be."""
    keys = 3 * MOST_KEYS // 2

    def parts() -> Iterator[dict[tuple[str, str], int]]:
        for start in range(0, keys, SHARD_KEYS):
            yield {("noun", f"a phrase {i:09}"): 1 + i % 3 for i in range(start, start + SHARD_KEYS)}

    started, written = process_time(), _bytes_written()
    with TemporaryDirectory() as folder:
        kept = len(add_up(parts(), Path(folder)))
    seconds, written = process_time() - started, _bytes_written() - written
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"tally: {keys:,} keys, {kept:,} kept, peak {peak:,.0f} MB")
    print(f"  a key: {1e6 * seconds / keys:.1f} microseconds, {written / keys:.0f} bytes on disk")


def matrix() -> None:
    """A shard is added to one block of rows whose every cell is filled."""
    full = csr_array(np.ones((BLOCK_ROWS, CountingSettings().contexts), np.uint32))
    shard = csr_array(np.eye(*full.shape, dtype=np.uint32))
    started = process_time()
    (total,) = sum_blocks([[full], [shard]])
    seconds = process_time() - started
    size = total.data.nbytes + total.indices.nbytes
    print(f"matrix, a cell: {size / total.nnz:.0f} bytes, {1e9 * seconds / total.nnz:.0f} nanoseconds to add to")


def _bytes_written() -> int:
    return int(Path("/proc/self/io").read_text().split("wchar:")[1].split()[0])


if __name__ == "__main__":
    tally()
    matrix()
