"""Finding a corpus's files, and reading them whatever their compression."""

import bz2
import glob
import gzip
import lzma
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from service.errors import UserError

_OPENERS: dict[str, Callable[..., IO[Any]]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}  # type: ignore[dict-item]


def find_files(patterns: Iterable[str | Path]) -> list[Path]:
    """Each pattern is a file, a folder or a glob."""
    files = []
    for pattern in patterns:
        matches = [Path(pattern)] if Path(pattern).exists() else map(Path, glob.glob(str(pattern), recursive=True))  # noqa: PTH207
        found = sorted(file for match in matches for file in (match, *match.rglob("[!.]*")) if file.is_file())
        if not found:
            raise UserError(f"no files at {pattern}")
        files += found
    return list(dict.fromkeys(files))


def read_lines(path: Path) -> Iterator[str]:
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
            yield from file
    except UnicodeDecodeError:
        raise UserError(f"{path} is not UTF-8 text; save it as UTF-8") from None
    except (EOFError, lzma.LZMAError, OSError) as error:
        raise UserError(f"cannot read {path}: {error}") from None
