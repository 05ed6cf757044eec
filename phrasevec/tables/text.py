"""A text file's lines, whatever its encoding and compression."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from xopen import xopen

from phrasevec.progress import say
from phrasevec.tables.rows import COMPRESSED, MOST_UNPACKED_BYTES, STANDARD_INPUT, Dialect, TableError, place, too_large

_SAMPLE_BYTES = 32_000_000
_LONGEST_LINE = 10_000_000
_ENCODINGS = ["utf-8", "windows-1252"]  # after a byte-order mark, in this order
_OTHER_KINDS = {
    rb"PK\x03\x04(?s:.{0,4000})(xl/|\[Content_Types])": "an Office file; if it is a workbook, name it .xlsx",
    rb"PK\x03\x04(?s:.{0,100})opendocument": "an OpenDocument file; save it as .xlsx or CSV",
    rb"PK\x03\x04": "a zip archive; unpack it first",
    rb"\xd0\xcf\x11\xe0": "an old Excel file (.xls), or one with a password; save it as .xlsx or CSV",
    rb"PAR1[\x00-\x1f]": "a Parquet file; name it .parquet",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "compressed; name it .gz, .bz2, .xz or .zst, or unpack it",
    rb"%PDF-": "a PDF; copy its table into a spreadsheet",
    rb"SQLite format 3\0": "a SQLite database; export a table as CSV",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture; give a table",
    rb"\{\\rtf": "rich text (RTF); save it as plain text",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype html|html[ >])": "HTML or XML; save it as .xlsx or CSV",
    rb'(\xef\xbb\xbf)?\s*\[\s*\{\s*"': "a JSON array; save it as JSON Lines (.jsonl)",
}
_CONTROLS = re.compile(r"[\0-\x08]")


def read_lines(path: Path, dialect: Dialect | None = None) -> Iterator[str]:
    """Every line with its ending, be that LF, CRLF or CR."""
    dialect, count = dialect or Dialect(), 0
    with _opened(path) as file:
        head = file.peek()  # of a pipe, only what has come so far
        refuse_other_kinds(head, path)
        encoding = dialect.encoding or _encoding_of(head, path, dialect)
        text = io.TextIOWrapper(file, encoding, newline="")
        try:
            if len(_CONTROLS.findall(head[:4096].decode(encoding, "ignore"))) > min(len(head), 4096) / 50 + 1:
                raise TableError(path, f"this is not text; if it is, name its encoding with {dialect.flag('encoding')}")
            for count, line in enumerate(iter(partial(text.readline, _LONGEST_LINE), ""), 1):
                if len(line) == _LONGEST_LINE:
                    raise TableError(path, f"a line has over {_LONGEST_LINE:,} characters, which is the limit", count)
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            count += error.object[: error.start].count(b"\n") if isinstance(error, UnicodeDecodeError) else 0
            cause = f"this is not {encoding.upper()} text; name its encoding with {dialect.flag('encoding')}"
            raise TableError(path, cause, count + 1) from None


def refuse_other_kinds(head: bytes, path: Path) -> None:
    for signature, kind in _OTHER_KINDS.items():
        if re.match(signature, head):
            raise TableError(path, f"this is {kind}")


def _encoding_of(head: bytes, path: Path, dialect: Dialect) -> str:
    from bs4.dammit import UnicodeDammit  # slow to import, and the service reads no files

    if len(head) == _SAMPLE_BYTES or not path.is_file():  # it may end within a character
        head = head[: head.rfind(b"\n") + 1] + b"\0" * ((head.rfind(b"\n") + 1) % 2)
    reading = UnicodeDammit(head or b" ", user_encodings=_ENCODINGS)
    encoding = reading.detector.sniffed_encoding or reading.original_encoding
    if encoding == "windows-1252":
        say(f"{place(path)}: read as Windows-1252; if accents look wrong, give {dialect.flag('encoding')}")
    return encoding if encoding and encoding.startswith(("utf-", "windows-1252")) else "utf-8"


@contextmanager
def _opened(path: Path) -> "Iterator[io.BufferedReader[Any]]":
    if path.suffix.lower() in COMPRESSED:
        _check_archive(path)
        with _unpacked(path) as file:
            yield io.BufferedReader(file, _SAMPLE_BYTES)
    else:
        piped = path == STANDARD_INPUT
        with io.FileIO(sys.stdin.fileno() if piped else path, closefd=not piped) as raw:
            yield io.BufferedReader(raw, _SAMPLE_BYTES)


def _unpacked(path: Path) -> Any:
    return xopen(path, "rb", threads=0, format=path.suffix.lower()[1:])


def _check_archive(path: Path) -> None:
    """Unpacking is quick beside the work, so a fault shows before any result is written."""
    size = 0
    with _unpacked(path) as file:
        try:
            while size <= MOST_UNPACKED_BYTES and (block := file.read(2**20)):
                size += len(block)
        except Exception as error:  # each codec has its own
            raise TableError(path, f"this is not a whole {path.suffix} file: {error}") from None
    if size > MOST_UNPACKED_BYTES:
        raise too_large(path, "unpack it first")
