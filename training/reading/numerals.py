"""Numbers in words and in Roman numerals, read as digits."""

from collections import Counter
from collections.abc import Collection

from phrasevec.text.amounts import SMALL_NUMBERS, TENS, VALUE_OF
from phrasevec.text.runs import END, START
from training.reading.contexts import closing, unchanged

_SMALL_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth""".split()  # noqa: SIM905
_OTHER_NUMBERS = {"zero": "0", "a dozen": "12", "a hundred": "100", "a thousand": "1000"}
_ROMAN_ONES = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
_ROMAN_TENS = ("", "x", "xx", "xxx", "xl", "l")
# These are also words, names, letters or sizes.
_CLOSING_ROMAN = ("i", "v", "iv", "vi", "xx")
_DOUBTFUL_ROMAN = (*_CLOSING_ROMAN, "x", "xi", "xxx", "xl", "l", "li", "liv", "lv", "lix")
TELLING_ROMAN = ("ii", "iii")  # a word that is seen before these takes numerals
_LEAST_COUNT, _LEAST_COUNT_OF_NAMES = 2, 30


def numerals(pairs: Counter[tuple[str, str]], function_words: Collection[str]) -> dict[str, str]:
    return _in_words(function_words) | _ordinals() | _roman(pairs, function_words)


def _in_words(function_words: Collection[str]) -> dict[str, str]:
    values = VALUE_OF | {f"{ten} {one}": VALUE_OF[ten] + VALUE_OF[one] for ten in TENS for one in SMALL_NUMBERS[:9]}
    multiples = {
        f"{words} {scale}": value * size
        for scale, size in (("hundred", 100), ("thousand", 1000))
        for words, value in values.items()
    }
    beyond_100 = {f"one hundred{link} {words}": 100 + value for link in ("", " and") for words, value in values.items()}
    table = {words: str(value) for words, value in (values | multiples | beyond_100).items()}
    decades = {f"{word[:-1]}ies": f"{VALUE_OF[word]}s" for word in TENS}
    # Beside a function word, "one" is more often a pronoun.
    beside = [f"{word} one" for word in function_words if word != "one"] + [f"one {word}" for word in function_words]
    return unchanged(beside) | table | decades | _OTHER_NUMBERS


def _ordinals() -> dict[str, str]:
    """The smallest stay words, as "second" and "first" have other meanings."""
    pairs = [(_with_ending(value), word) for value, word in enumerate(_SMALL_ORDINALS, 1)]
    table = dict(pairs[:10]) | {word: digits for digits, word in pairs[10:]}
    for tens, word in enumerate(TENS, 2):
        table[f"{word[:-1]}ieth"] = _with_ending(10 * tens)
        table |= {f"{word} {one}": _with_ending(10 * tens + ones) for ones, one in enumerate(_SMALL_ORDINALS[:9], 1)}
    return table


def _with_ending(value: int) -> str:
    return f"{value}{'th' if 10 < value < 20 else {1: 'st', 2: 'nd', 3: 'rd'}.get(value % 10, 'th')}"


def _roman(pairs: Counter[tuple[str, str]], function_words: Collection[str]) -> dict[str, str]:
    """A doubtful one counts after a word that takes numerals or, for some, where it closes a name."""
    values = {_ROMAN_TENS[value // 10] + _ROMAN_ONES[value % 10]: str(value) for value in range(1, 60)}
    table = {numeral: value for numeral, value in values.items() if numeral not in _DOUBTFUL_ROMAN}
    for numeral in _CLOSING_ROMAN:
        table |= closing(numeral, values[numeral])
        for word in (START, *function_words):
            table |= unchanged(closing(f"{word} {numeral}", ""))
    numbered = Counter[str]()
    for (word, following), count in pairs.items():
        numbered[word] += count * (following in TELLING_ROMAN and word.isalpha() and word not in function_words)
    for word, count in numbered.items():
        if count >= _LEAST_COUNT and word not in values:
            table |= {f"{word} {numeral}": f"{word} {values[numeral]}" for numeral in (*_CLOSING_ROMAN, "x", "xi")}
        if count >= _LEAST_COUNT_OF_NAMES:  # as in "Henry the Eighth"
            table |= {f"{word} the {nth} {END}": f"{word} {n} {END}" for n, nth in enumerate(_SMALL_ORDINALS, 1)}
    return table
