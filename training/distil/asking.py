"""Asking the teacher about each text once, however often a build is killed or its recipe changed."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from service.arrays import Floats
from training.distil.recipe import Teacher
from training.pipeline.workspace import Workspace
from training.vectors import teacher


def ask_teacher(workspace: Workspace, texts: Sequence[str], settings: Teacher) -> Floats:
    folder = workspace.folder / "teacher" / re.sub(r"[^\w.-]", "--", settings.model)
    known = teacher.stored(folder)
    missing = [text for text in dict.fromkeys(texts) if text not in known]
    shards = [missing[start : start + teacher.SHARD_TEXTS] for start in range(0, len(missing), teacher.SHARD_TEXTS)]
    encode = partial(teacher.encode_shard, model=settings.model, precision=settings.precision)
    for shard, vectors in zip(shards, workspace.map("teacher", encode, shards, len(shards)), strict=True):
        teacher.store(folder, shard, vectors)
        known.update(zip(shard, vectors, strict=True))
    return np.array([known[text] for text in texts], np.float32)
