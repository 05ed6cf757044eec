"""Peak memory of `match` and `dedupe` on long files of made-up job titles.

python -m benchmarks.matching_memory DATA [--rows 100000]
"""

import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import typer

from benchmarks.markdown import print_table
from benchmarks.matching import Labelled, read, write
from tests.servers import PHRASEVEC, environment


def main(data: Path, rows: int = 100_000) -> None:
    titles = [row["vacancyTitle"].split() for row in read(data / "job-titles/titles.csv")]
    rng = random.Random(0)

    def made_up() -> list[Labelled]:
        """The start of one real title and the end of another."""
        return [Labelled(" ".join(rng.choice(titles)[:2] + rng.choice(titles)[-2:]), str(i)) for i in range(rows)]

    with tempfile.TemporaryDirectory() as scratch:
        queries, reference = (write(Path(scratch, name), made_up()) for name in ("queries.csv", "reference.csv"))
        commands: dict[str, list[str | Path]] = {
            "`match`, 1 query": ["match", write(Path(scratch, "one.csv"), made_up()[:1]), "--against", reference],
            f"`match`, {rows:,} queries": ["match", queries, "--against", reference],
            "`dedupe`": ["dedupe", reference],
        }
        peaks = ([name, f"{peak_megabytes(arguments):,.0f} MB"] for name, arguments in commands.items())
        print_table([f"On {rows:,} rows", "Peak memory"], peaks)


def peak_megabytes(arguments: list[str | Path]) -> float:
    process = subprocess.Popen([*PHRASEVEC, *arguments], env=environment(), stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"phrasevec {arguments[0]} failed")
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


if __name__ == "__main__":
    typer.run(main)
