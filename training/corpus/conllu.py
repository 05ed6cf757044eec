"""CoNLL-U treebanks, in any language and label set."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from phrasevec.errors import UserError, excerpt
from phrasevec.text.phrase import tree_fault
from training.corpus.parsed import ParsedShard, ParsedWord
from training.corpus.sources import read_lines

SHARD_LINES = 200_000
_FIRST_WORD = re.compile(r"(?:1|1-\d+|0\.1)(?:\t[^\t]*){7}")
_ID = re.compile(r"([0-9]{1,9})(?:([-.])([0-9]{1,9}))?")


class Lines(NamedTuple):
    file: str
    first: int  # the number of the first line
    lines: list[str]


def is_conllu(path: Path) -> bool:
    """By its name or, failing that, by its first line that is not a comment."""
    if {".conllu", ".conll"} & {suffix.lower() for suffix in path.suffixes}:
        return True
    first = next((line for line in read_lines(path) if line.strip() and not line.startswith("#")), "")
    return bool(_FIRST_WORD.match(first))


def conllu_shards(path: Path) -> Iterator[Lines]:
    shard = Lines(str(path), 1, [])
    for number, line in enumerate(read_lines(path), 1):
        # Files that were joined end to end keep their byte-order marks.
        shard.lines.append(line.lstrip("\ufeff").strip())
        if len(shard.lines) >= SHARD_LINES and not shard.lines[-1]:
            yield shard
            shard = Lines(str(path), number + 1, [])
    yield shard


def read_conllu(shard: Lines) -> ParsedShard:
    return ParsedShard.from_sentences(_sentence(shard.file, rows) for rows in _blocks(shard))


def _blocks(shard: Lines) -> Iterator[list[tuple[int, str]]]:
    rows: list[tuple[int, str]] = []
    for number, line in enumerate([*shard.lines, ""], shard.first):
        if line and not line.startswith("#"):
            rows.append((number, line))
        elif rows and not line:
            yield rows
            rows = []


def _sentence(file: str, rows: list[tuple[int, str]]) -> list[ParsedWord]:
    words: list[ParsedWord] = []
    heads: list[int] = []
    token, token_start, token_end, token_misc = "", 0, 0, ""  # the last multiword token
    for number, line in rows:
        where, columns = f"{file}, line {number}", [column.strip() for column in line.split("\t")]
        if len(columns) != 10:
            raise UserError(f"{where}: CoNLL-U has 10 columns with tabs between them, and this has {len(columns)}")
        word_id, form, lemma, tag, own_tag, _, head, relation, _, misc = columns
        found, position = _ID.fullmatch(word_id), len(words) + 1
        if found and found[2]:  # a multiword token, whose words follow, or an empty node
            if found[2] == "-":
                token, token_start, token_end, token_misc = form, position, int(found[3]), misc
            continue
        if word_id != str(position):
            hint = "; put a blank line between sentences" if word_id == "1" else ""
            raise UserError(f"{where}: expected word {position}, found {excerpt(word_id)}{hint}")
        if not re.fullmatch(r"[0-9]{1,9}", head):
            raise UserError(f"{where}: the head is {excerpt(head)}, not a number; the corpus must be parsed")
        heads.append(int(head))
        relation = _given(relation, "dep")
        words.append(
            ParsedWord(
                form=form,
                lemma=_given(lemma, form),
                tag=_given(tag, _given(own_tag, "X")),
                relation="root" if not heads[-1] else "dep" if relation == "root" else relation,
                head=(heads[-1] or position) - 1,
                space_after=position >= token_end
                and "SpaceAfter=No" not in (token_misc if position == token_end else misc),
                token=token if position == token_start else "",
                token_words=token_end - token_start + 1,
            )
        )
    if token_end > len(words):
        raise UserError(f"{file}, line {rows[0][0]}: the multiword token {excerpt(token)} runs past its sentence")
    if fault := tree_fault(heads):
        raise UserError(f"{file}, line {rows[0][0]}: the sentence is not a tree: {fault}")
    return words


def _given(value: str, otherwise: str) -> str:
    return otherwise if value in ("_", "") else value
