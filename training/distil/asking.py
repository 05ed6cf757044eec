"""Asking a teacher about each text once, however often a build is killed or its recipe changed."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from phrasevec.arrays import Floats
from training.distil.recipe import Teacher
from training.pipeline.workspace import Workspace
from training.vectors import teacher

_UNREADABLE = "\U00013000"  # an Egyptian hieroglyph


class Lesson(NamedTuple):
    words: Floats
    phrases: Floats
    unreadable: Floats  # the vector of a word that the teacher has no pieces for
    weight: float


def ask_teacher(workspace: Workspace, words: Sequence[str], phrases: Sequence[str], settings: Teacher) -> Lesson:
    texts = [*words, *phrases, _UNREADABLE]
    folder = workspace.folder / "teacher" / re.sub(r"[^\w.-]", "--", settings.model)
    known = teacher.stored(folder)
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    shards = [missing[start : start + teacher.SHARD_TEXTS] for start in range(0, len(missing), teacher.SHARD_TEXTS)]
    encode = partial(teacher.encode_shard, model=settings.model, precision=settings.precision)
    for shard, vectors in zip(shards, workspace.map("teacher", encode, shards, len(shards)), strict=True):
        teacher.store(folder, shard, vectors)
        known.update(zip(shard, vectors, strict=True))
    rows = np.array([known[text] for text in texts], np.float32)
    return Lesson(rows[: len(words)], rows[len(words) : -1], rows[-1:], settings.weight)
