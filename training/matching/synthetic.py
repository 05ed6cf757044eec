"""Tasks made from unlabelled phrases: a query is an entry rewritten, among entries that differ by a detail."""

import random
import re
from collections.abc import Callable, Sequence
from string import ascii_lowercase, ascii_uppercase

from training.matching.lists import Entry, Query, Task

Rewrite = Callable[[list[str], random.Random], list[str]]

_UNITS = {"ml": ("l", 1000), "g": ("kg", 1000), "mm": ("cm", 10), "gb": ("gb", 1), "oz": ("oz", 1), "w": ("w", 1)}
_ROMAN = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII"]
_REVERSED = 0.25  # the share of queries that are the clean text, while the list holds the rewritten one
_ALTERNATIVES = ["North South East West", "N S E W", "S M L XL", "A B C D E", "left right", "black white red blue"]


def synthetic_task(name: str, phrases: Sequence[str], size: int, rng: random.Random) -> Task:
    """About `size` entries. Half of the phrases are neighbours in the alphabet, and so alike."""
    start = rng.randrange(max(1, len(phrases) - size // 2))
    chosen = [*phrases[start : start + size // 2], *rng.sample(phrases, min(len(phrases), size - size // 2))]
    detailed = rng.choice([0, 0.3, 1])
    texts = [text for phrase in chosen for text in (_siblings(phrase, rng) if rng.random() < detailed else [phrase])]
    texts = list({text.lower(): text for text in texts}.values())[: max(size, 2)]
    asked = rng.sample(texts, min(len(texts), 80))
    queries = [Query(_rewritten(text, rng), frozenset([text])) for text in asked]
    reference = {text: text for text in texts}
    for i, text in enumerate(asked):
        if rng.random() < _REVERSED:
            reference[text], queries[i] = queries[i].text, queries[i]._replace(text=text)
    return Task("synthetic", name, queries, [Entry(text, key) for key, text in reference.items()])


def near_miss_task(name: str, phrases: Sequence[str], size: int, rng: random.Random) -> Task:
    """Half of the queries have no answer, only an entry that differs by a detail."""
    pairs = [rng.sample(_siblings(phrase, rng), 2) for phrase in rng.sample(phrases, min(len(phrases), size))]
    asked = rng.sample([text for pair in pairs for text in pair], min(2 * len(pairs), 40))
    queries = [Query(_rewritten(text, rng), frozenset([text])) for text in asked]
    return Task("synthetic", name, queries, [Entry(listed, listed) for listed, _ in pairs])


def namesake_task(name: str, phrases: Sequence[str], size: int, rng: random.Random) -> Task:
    """Names one letter apart, each with a word that the query has in its other form: in full, or abbreviated."""
    words = [word for phrase in rng.sample(phrases, min(len(phrases), 50)) for word in phrase.split() if word.isalpha()]
    long_words = [word for word in words if len(word) > 5]
    queries, reference = [], [Entry(phrase, phrase) for phrase in rng.sample(phrases, min(len(phrases), size // 3))]
    for word in rng.sample(long_words, min(len(long_words), max(1, size // 4))):
        made_up = "".join(map(rng.choice, ["bdkmpt", "aeiou", "lmnrs", "bdktv", "aeiou", "lnrx"]))
        stem, place = rng.choice([made_up, rng.choice(long_words)]), rng.choice([0, 0, 3])
        forms = [word, _abbreviated(word, rng)]
        for letter in sorted({stem[place].lower(), *rng.sample("bcdfgkmnpt", rng.randint(1, 2))}):
            own, (listed, asked) = stem[:place] + letter + stem[place + 1 :], rng.sample(forms, 2)
            reference.append(Entry(" ".join([own, listed, *rng.sample(words, rng.random() < 0.25)]), f"{own} {word}"))
            queries.append(Query(f"{own} {asked}", frozenset([f"{own} {word}"])))
    return Task("synthetic", name, queries, reference)


def _siblings(phrase: str, rng: random.Random) -> list[str]:
    """Different things whose names differ in one detail."""
    count, words = rng.randint(2, 4), phrase.split()
    number, letters = (
        rng.randint(1, 10 ** rng.randint(1, 4)),
        "".join(rng.choices(ascii_uppercase, k=rng.randint(2, 5))),
    )
    unit, other = rng.choice(list(_UNITS)), rng.randint(2, 60)
    details = rng.choice(
        [
            [str(number + i) for i in range(count)],
            [f"{letters[:2]}-{letters[2:]}{number + i}" for i in range(count)],
            [f"{letters}{number}{letter}" for letter in rng.sample(ascii_uppercase, count)],
            [str(number), f"{number}{letters[0]}"],
            [f"{10 * amount} {unit}" for amount in rng.sample(range(1, 200), count)],
            [f"{number + i} {8 * other} {unit}" for i in range(count)],
            [f"{number} x {other}", f"{other} x {number}"],
            [letters[:1] + letter + letters[2:] for letter in rng.sample(ascii_uppercase, count)],
            rng.sample(_ROMAN, count),
            rng.sample(rng.choice(_ALTERNATIVES).split(), 2),
        ]
    )
    place = rng.choice([0, len(words), len(words), rng.randint(0, len(words))])
    return [" ".join([*words[:place], detail, *words[place:]]) for detail in details]


def _rewritten(text: str, rng: random.Random) -> str:
    words = _restyled(text, rng).split()
    for rewrite in rng.sample(_REWRITES, rng.choice([0, 1, 1, 1, 2, 2, 3])):
        words = rewrite(words, rng)
    return " ".join(words)


def _restyled(text: str, rng: random.Random) -> str:
    """The same details in another notation."""

    def quantity(found: re.Match[str]) -> str:
        larger, factor = _UNITS[found[2]]
        return rng.choice([f"{found[1]}{found[2]}", f"{int(found[1]) / factor:g} {larger}", f"({found[0]})"])

    text = re.sub(rf"\b(\d+) ({'|'.join(_UNITS)})\b", quantity, text)
    text = re.sub(
        r"\b[IV]+\b", lambda m: rng.choice([m[0], str(_ROMAN.index(m[0]) + 1)]) if m[0] in _ROMAN else m[0], text
    )
    text = re.sub(r"\b[A-Z]{2,4}(?= |$)", lambda m: rng.choice([m[0], m[0], ".".join(m[0]) + "."]), text)
    return re.sub("-", lambda _: rng.choice(["-", "", " "]), text).strip() or text


def _long_word(words: list[str], rng: random.Random, least: int) -> int | None:
    places = [i for i, word in enumerate(words) if len(word) >= least and word.isalpha()]
    return rng.choice(places) if places else None


def _changing(least: int, change: Callable[[str, random.Random], str]) -> Rewrite:
    def rewrite(words: list[str], rng: random.Random) -> list[str]:
        place = _long_word(words, rng, least)
        return words if place is None else [*words[:place], *change(words[place], rng).split(), *words[place + 1 :]]

    return rewrite


def _mistyped(word: str, rng: random.Random) -> str:
    i, letter = rng.randrange(1, len(word) - 1), rng.choice(ascii_lowercase)
    before, own, after = word[:i], word[i], word[i + 1 :]
    return rng.choice(
        [before + after, before + letter + after, before + own + own + after, before + after[0] + own + after[1:]]
    )


def _abbreviated(word: str, rng: random.Random) -> str:
    consonants = word[0] + re.sub("[aeiouy]", "", word[1:])
    return rng.choice([word[: rng.randint(3, 4)], consonants[:4], consonants[:2] + consonants[2:][-1:]])


def _joined(words: list[str], rng: random.Random) -> list[str]:
    i = rng.randrange(len(words))
    return [*words[:i], "".join(words[i : i + 2]), *words[i + 2 :]] if "".join(words[i : i + 2]).isalpha() else words


def _rotated(words: list[str], rng: random.Random) -> list[str]:
    i = _long_word(words, rng, 4)
    return words if i is None else [*words[i:], *words[:i]]


def _initialised(words: list[str], rng: random.Random) -> list[str]:
    run = words[:3]
    return ["".join(word[0] for word in run).upper(), *words[3:]] if len(run) == 3 and "".join(run).isalpha() else words


def _without_a_word(words: list[str], rng: random.Random) -> list[str]:
    place = _long_word(words, rng, 2)
    return words if place is None or len(words) < 4 else [*words[:place], *words[place + 1 :]]


_REWRITES: list[Rewrite] = [
    _changing(5, _mistyped),
    _changing(5, _mistyped),
    _changing(6, _abbreviated),
    _changing(4, lambda word, _: word[:-1] if word.endswith("s") else f"{word}s"),
    _changing(8, lambda word, _: f"{word[: len(word) // 2]} {word[len(word) // 2 :]}"),
    _joined,
    _rotated,
    _initialised,
    _without_a_word,
]
