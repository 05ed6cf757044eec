"""Finding a corpus's files, and reading them whatever their compression."""

import glob
import lzma
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO

from xopen import xopen

from phrasevec.errors import UserError


def find_files(patterns: Iterable[str | Path]) -> list[Path]:
    """Each pattern is a file, a folder or a glob."""
    files = []
    for pattern in patterns:
        matches = [Path(pattern)] if Path(pattern).exists() else map(Path, glob.glob(str(pattern), recursive=True))  # noqa: PTH207
        found = sorted(file for match in matches for file in (match, *_visible(match)) if file.is_file())
        if not found:
            raise UserError(f"no files at {pattern}")
        files += found
    return list(dict.fromkeys(files))


def _visible(folder: Path) -> Iterator[Path]:
    return (path for path in folder.rglob("*") if not any(p.startswith(".") for p in path.relative_to(folder).parts))


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with xopen(path, "rb", threads=0) as file:
            yield file
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (EOFError, lzma.LZMAError, zlib.error, OSError) as error:
        raise UserError(f"cannot read {path}: {error}") from None


def read_lines(path: Path) -> Iterator[str]:
    with opened(path) as file, TextIOWrapper(file, "utf-8-sig") as text:
        yield from text
