"""Finding a corpus's files, and reading them whatever their compression."""

import bz2
import glob
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from phrasevec.errors import UserError

_OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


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
def opened(path: Path, mode: str, encoding: str | None = None) -> Iterator[IO[Any]]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, mode, encoding=encoding) as file:
            yield file
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (EOFError, lzma.LZMAError, zlib.error, OSError) as error:
        raise UserError(f"cannot read {path}: {error}") from None


def read_lines(path: Path) -> Iterator[str]:
    with opened(path, "rt", "utf-8-sig") as file:
        yield from file
