"""Company names against plain phrases, with no HTTP."""

import re
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from time import perf_counter

import numpy as np

import phrasevec


def measure(companies: Sequence[str], phrases: Sequence[str], rounds: int) -> dict[str, dict[str, float]]:
    """Each list is timed in a new process, which remembers no word. The two take turns."""
    plain = [phrase for phrase in phrases if re.fullmatch("[a-z ]+", phrase)][: len(companies)]
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        rates = np.reshape(list(pool.map(_words_a_second, [companies, plain] * rounds)), (rounds, 2, 2))
    return {
        f"in process, {title} (words/s)": {"names": round(own), "plain": round(other), "ratio": round(own / other, 2)}
        for title, (own, other) in zip(["first time", "second time"], np.median(rates, axis=0).T.tolist(), strict=True)
    }


def _words_a_second(texts: Sequence[str]) -> list[float]:
    model, words, rates = phrasevec.load(), sum(len(text.split()) for text in texts), []
    model.encode(["Mispeled, Inc."] * 10)  # this loads what is loaded on first use
    for _ in range(2):
        started = perf_counter()
        model.encode(texts)
        rates.append(words / (perf_counter() - started))
    return rates
