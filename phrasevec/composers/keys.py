"""Sparse keys, such as a relation or a feature, and the rows of weights that they choose."""

from dataclasses import dataclass

import numpy as np

from phrasevec.arrays import Ints


@dataclass(frozen=True)
class Inventory:
    """What a model's ids range over. Each count includes the id for the unknown."""

    words: int
    tags: int
    relations: int
    clusters: Ints  # by word id
    is_function_tag: Ints  # by tag id, 0 or 1


class KeyTable:
    """Row 0 serves every key that is not listed."""

    def __init__(self, keys: Ints) -> None:
        self.keys = keys
        self._rows = np.zeros(keys.max(initial=0) + 2, np.int32)
        self._rows[keys] = np.arange(1, len(keys) + 1)

    def __len__(self) -> int:
        return len(self.keys) + 1

    def rows(self, keys: Ints) -> Ints:
        return self._rows.take(keys, mode="clip").astype(np.int64)
