"""What the scorer sees of two texts. Each feature has a name, and a scorer's manifest lists those that it reads.

Stored scorers were fitted to these very features, so a feature that means something else needs a new name.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from rapidfuzz.distance import OSA, Indel, Postfix, Prefix
from rapidfuzz.process import cpdist

from phrasevec.arrays import Bools, Floats, Ints
from phrasevec.matching.alignment import Alignment, Side, align
from phrasevec.matching.differences import differences, extra_words, substituted, unpaired_runs
from phrasevec.matching.frequencies import Frequencies
from phrasevec.matching.records import Pairs
from phrasevec.matching.texts import Texts
from phrasevec.matching.word_lists import given_names
from phrasevec.matching.word_pairs import WordMeanings
from phrasevec.matching.words import AFTER_COMMA, BRACKETED

Features: TypeAlias = dict[str, np.ndarray]  # each has a value for each pair

_IDF_SCALE = 8
_MOST_EDITS = 8
_MOST_LETTERS = 400


class WordFacts(NamedTuple):
    """Each array has an entry for each word of one side."""

    side: Side
    idf: Floats
    occurs_elsewhere: Bools  # in another entry of the list
    similarity: Floats  # to its best counterpart, by any measure
    is_extra: Bools
    is_substituted: Bools


class TextComparison(NamedTuple):
    features: Features
    alignment: Alignment
    left: WordFacts
    right: WordFacts


def compare_texts(
    pairs: Pairs, spelling_cosines: Floats, frequencies: Frequencies, meanings: WordMeanings
) -> TextComparison:
    """Compare at least one pair. The right side is the list that has these frequencies, and the left may be too."""
    texts, queries, candidates = pairs.texts()
    _, left, right = alignment = align(texts, queries, candidates, meanings)
    counts, is_listed = frequencies.word_counts(texts.table.spellings), pairs.left is pairs.right
    left_counts, right_counts = counts[left.words] - is_listed, counts[right.words] - is_listed * right.same
    query = _word_facts(alignment, left, right, frequencies.idf(left_counts), left_counts > 0)
    candidate = _word_facts(alignment, right, left, frequencies.idf(right_counts), right_counts > 1)
    weight_ratio = np.sqrt(pairs.right.squares[pairs.candidates] / pairs.left.squares[pairs.queries])
    features: Features = {
        "meaning_cosine": meanings.rescaled(pairs.cosines()),
        "spelling_cosine": spelling_cosines,
        "query_grams_shared": spelling_cosines * weight_ratio,
        "candidate_grams_shared": spelling_cosines / weight_ratio,
        **_whole_texts(texts, queries, candidates),
        "substituted": left.max(query.is_substituted),
        **differences(alignment),
        "list_size": np.full(len(queries), np.log(1 + frequencies.size) / _IDF_SCALE),
    }
    for name, own, other in (("query", query, candidate), ("candidate", candidate, query)):
        by_word = _coverage(own, alignment) | _left_over(own, alignment) | _variants(own.side, other.side, alignment)
        features |= {f"{name}_{feature}": values for feature, values in by_word.items()}
    return TextComparison(features | summaries(features), alignment, query, candidate)


def summaries(features: Features) -> Features:
    """Name the commonest kinds of pair, which a small network would otherwise have to piece together."""

    def sides(name: str) -> np.ndarray:
        return np.array([features[f"query_{name}"], features[f"candidate_{name}"]], np.float32)

    extras = np.expm1(sides("extra_words")).round()
    # One text may leave out a legal form, or the compass point of an address, but the two may not disagree in it.
    is_complete = (extras - sides("extra_compass_point")).max(axis=0) == 0
    is_complete &= np.equal(*sides("repeated_words"))
    disagrees = (extras.min(axis=0) > 0) | sides("unpaired_legal_form").all(axis=0)
    is_in_order = ~sides("words_out_of_order").any(axis=0) | sides("out_of_order_at_comma").any(axis=0)
    is_exact = ~(sides("variants") + sides("initialism")).any(axis=0)
    is_another_word = (extras == 1).all(axis=0) & sides("extra_known_word").all(axis=0)
    return {
        "another_word": is_another_word,
        "another_word_spelled_alike": is_another_word * sides("extra_spelling").min(axis=0),
        "another_word_of_like_meaning": is_another_word * sides("extra_meaning").min(axis=0),
        "another_last_word": is_another_word & sides("extra_last").all(axis=0),
        "only_legal_form": ~extras.any(axis=0) & is_exact & is_in_order & np.not_equal(*sides("unpaired_legal_form")),
        "no_extra_words": ~extras.any(axis=0),
        "extra_words_on_both_sides": extras.all(axis=0),
        "only_adds_words": (extras.min(axis=0) == 0) & ~is_complete,
        "only_slips": is_complete & ~disagrees & is_in_order & ~is_exact,
        "only_notation": is_complete & ~disagrees & is_in_order & is_exact,
    }


def log_length(letters: Ints) -> np.ndarray:
    """Longer texts are too rare in training for the scorer to know what their length means."""
    return np.log(np.minimum(letters, _MOST_LETTERS))


def _word_facts(alignment: Alignment, side: Side, other: Side, idf: Floats, occurs_elsewhere: Bools) -> WordFacts:
    similarity = np.maximum(np.maximum(side.spelling, side.meaning), np.float32(0.85) * (side.paired | side.contained))
    replaced = substituted(side, other, alignment)
    return WordFacts(
        side, idf / np.float32(_IDF_SCALE), occurs_elsewhere, similarity, extra_words(alignment, side), replaced
    )


def _whole_texts(texts: Texts, queries: Ints, candidates: Ints) -> Features:
    lengths = texts.letters
    both, shorter = (
        (texts.spellings[queries], texts.spellings[candidates]),
        np.minimum(lengths[queries], lengths[candidates]),
    )
    ratio = cpdist(*both, scorer=Indel.normalized_similarity)
    return {
        "edit_similarity": ratio,
        "same_spelling": ratio == 1,
        "shorter_contained": ratio * (lengths[queries] + lengths[candidates]) / (2 * shorter),
        "sorted_edit_similarity": cpdist(
            texts.ordered[queries], texts.ordered[candidates], scorer=Indel.normalized_similarity
        ),
        "shared_prefix": cpdist(*both, scorer=Prefix.similarity) / shorter,
        "shared_suffix": cpdist(*both, scorer=Postfix.similarity) / shorter,
        "length_ratio": np.log(lengths[queries] / lengths[candidates]),
        "edits": np.log1p(cpdist(*both, scorer=OSA.distance, score_cutoff=_MOST_EDITS)),
        "shorter_length": log_length(shorter),
    }


def _coverage(words: WordFacts, alignment: Alignment) -> Features:
    """Measure how much of a text the other has.

    Words are weighed twice: by their rarity in the list, and in the language, which is all that a short list has.
    """
    (side, idf, _, similarity, *_), table = words, alignment.table
    layout, numeric, rarity = side.layout, table.is_number[side.words], table.rarity[side.words] ** 2
    weights, firsts, lasts = idf / side.sum(idf)[layout.phrases], layout.offsets[:-1], layout.offsets[1:] - 1
    out_of_order = side.paired & side.paired[layout.before] & (side.partners < side.partners[layout.before])
    return {
        "same_share": side.sum(weights * side.same),
        "paired_share": side.sum(weights * (side.paired | side.contained)),
        "similar_share": side.sum(weights * similarity),
        "spelling_share": side.sum(weights * side.spelling**2),
        "meaning_share": side.sum(weights * side.meaning),
        "rare_similar_share": side.sum(rarity * similarity) / side.sum(rarity),
        "rare_meaning_share": side.sum(rarity * idf * side.meaning**2) / side.sum(rarity * idf),
        "same_weight": np.log1p(side.sum(idf * side.same)),
        "heaviest_same": side.max(idf * side.same),
        "same_digits": np.log1p(side.sum(numeric * side.same * table.lengths[side.words])),
        "number_out_of_order": side.max(numeric & out_of_order),
        "words_out_of_order": np.log1p(side.sum(out_of_order)),
        "out_of_order_at_comma": side.max(out_of_order & alignment.marked(side, AFTER_COMMA)),
        "first_similarity": similarity[firsts],
        "first_paired": side.paired[firsts],
        "last_similarity": similarity[lasts],
        "last_paired": side.paired[lasts],
        "words": np.log(layout.lengths),
        "known_share": side.sum(table.is_known[side.words] | numeric) / layout.lengths,
        "name_share": side.sum(table.is_proper[side.words] | (table.given_names[side.words] >= 0)) / layout.lengths,
        "ideograph_share": side.sum(table.is_ideograph[side.words]) / layout.lengths,
    }


def _left_over(words: WordFacts, alignment: Alignment) -> Features:
    """Describe the words of a text that the other lacks."""
    (side, idf, occurs_elsewhere, similarity, extra, _), table = words, alignment.table
    layout, numeric, lengths = side.layout, table.is_number[side.words], table.lengths[side.words]
    rarity, bracketed = table.rarity[side.words] ** 2, alignment.marked(side, BRACKETED)
    missing, unpaired, extras = 1 - similarity, ~(side.paired | side.contained), side.sum(extra)
    return {
        "missing_weight": np.log1p(side.sum(idf * missing)),
        "heaviest_missing": side.max(idf * missing),
        "heaviest_unpaired": side.max(idf * unpaired * ~bracketed),
        "heaviest_bracketed": side.max(idf * unpaired * bracketed),
        "unpaired_of_another_entry": side.max(idf * unpaired * occurs_elsewhere),
        "typo_of_another_entry": side.max(idf * ~side.same * occurs_elsewhere * (similarity > 0.6)),
        "rarest_missing": side.max(rarity * missing),
        "rarest_unpaired": side.max(rarity * unpaired),
        "unpaired_words": np.log1p(side.sum(unpaired)),
        "unpaired_numbers": np.log1p(side.sum(numeric & ~side.same)),
        "unpaired_short_word": side.max(~side.paired & ~numeric & (lengths <= 3)),  # a grade, a size, part of a code
        "unpaired_runs": np.log1p(unpaired_runs(side)),
        "unpaired_legal_form": side.max(~side.paired & table.is_legal_form[side.words]),
        "extra_words": np.log1p(extras),
        "extra_meaning": side.sum(extra * side.meaning) / np.maximum(extras, 1),
        "extra_spelling": side.sum(extra * side.spelling) / np.maximum(extras, 1),
        "extra_known_word": side.max(extra & table.is_known[side.words] & ~numeric),
        "extra_first": extra[layout.offsets[:-1]],
        "extra_last": extra[layout.offsets[1:] - 1],
        "extra_name": side.max(extra & table.is_proper[side.words]),
        "extra_given_name": side.max(extra & (table.given_names[side.words] >= 0)),
        "extra_letter": side.max(extra & (lengths == 1) & ~numeric),
        "extra_compass_point": side.max(
            extra & table.is_compass_point[side.words] & numeric[layout.before] & (layout.remaining > 0)
        ),
    }


def _variants(side: Side, other: Side, alignment: Alignment) -> Features:
    """Describe the words that are paired with another form of themselves, which may yet be another word."""
    table, words = alignment.table, side.words
    partners, varied = other.words[side.partners_in(other)], side.paired & ~side.same
    growth, names = (
        table.lengths[partners] - table.lengths[words],
        (table.given_names[words], table.given_names[partners]),
    )
    is_nickname = varied & given_names().are_forms_of_one_name(*names)
    is_plural = (abs(growth) == 1) & (table.finals[np.where(growth > 0, partners, words)] == ord("s"))
    is_respelled = varied & ~is_nickname & ~is_plural & (abs(growth) <= 1)
    both_known = is_respelled & table.is_known[words] & table.is_known[partners]
    return {
        "repeated_words": side.sum(
            (table.spellings[words] == table.spellings[partners])
            & (other.partners[side.partners_in(other)] != side.layout.positions)
        ),
        "variants": np.log1p(side.sum(varied)),
        "nickname": side.max(is_nickname),
        "plural": side.max(varied & is_plural),
        "initial": side.max(varied & (table.lengths[words] == 1)),
        "abbreviation": side.max(varied & ~is_nickname & (growth > 1) & (table.lengths[words] > 1)),
        "initialism": side.max(side.initialled),
        "by_alternative": side.max(side.same & table.is_numeral[words] & ~table.is_number[words]),
        "unknown_typo": side.max(is_respelled & ~table.is_known[words]),
        "typo_shortness": side.max(is_respelled / table.lengths[words]),
        "typo_is_a_word": side.max(both_known),
        "typo_changes_meaning": side.max(both_known * (1 - side.meaning)),
        "typo_is_a_name": side.max(is_respelled & (np.minimum(*names) >= 0)),
    }
