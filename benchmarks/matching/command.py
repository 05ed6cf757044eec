"""The `phrasevec` command, run on lists of texts."""

import csv
import io
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

from tests.servers import PHRASEVEC, environment

Record: TypeAlias = dict[str, str]


def write_texts(path: Path, texts: Iterable[str]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("row", "text"), *enumerate(texts)])
    return path


def match(
    queries: Sequence[str], reference: Sequence[str], *flags: str, reviewed: Sequence[Record] = ()
) -> list[Record]:
    with tempfile.TemporaryDirectory() as folder:
        if reviewed:
            with Path(folder, "reviewed.csv").open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows([reviewed[0].keys(), *(record.values() for record in reviewed)])
            flags += ("--reviewed", file.name)
        files = write_texts(Path(folder, "queries.csv"), queries), write_texts(Path(folder, "list.csv"), reference)
        return _run("match", files[0], "--against", files[1], *flags)


def dedupe(texts: Sequence[str], *flags: str) -> list[str]:
    """Each text's group."""
    with tempfile.TemporaryDirectory() as folder:
        records = _run("dedupe", write_texts(Path(folder, "rows.csv"), texts), "--keep", "all", *flags)
    return [record["group"] for record in records]


def _run(*arguments: str | Path) -> list[Record]:
    command = [*PHRASEVEC, *arguments, "--column", "text"]
    done = subprocess.run(command, env=environment(), capture_output=True, encoding="utf-8")
    if done.returncode:
        sys.exit(done.stderr)
    return list(csv.DictReader(io.StringIO(done.stdout)))
