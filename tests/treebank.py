"""A generated treebank: a hundred words in four topics, so that a model has something to find."""

import random
from itertools import product
from pathlib import Path

RECIPE = Path(__file__).with_name("tiny.toml")

# Each topic has nouns, adjectives and verbs, which meet only one another.
TOPICS = {
    "animals": (
        "dog cat horse bird rabbit goat lion tiger sheep farmer",
        "wild tame furry hungry young brown",
        "bite chase feed hunt follow",
    ),
    "money": (
        "tax credit bank loan price market amount quantity budget profit",
        "large vast small annual fiscal cheap",
        "raise lend borrow earn spend",
    ),
    "food": (
        "bread soup cake apple lemon kitchen dinner meal sauce chef",
        "fresh sweet sour hot tasty ripe",
        "cook bake eat serve taste",
    ),
    "travel": (
        "train road ship airport ticket engine station bridge driver car",
        "fast slow long northern busy distant",
        "drive board steer repair park",
    ),
}
PARAPHRASES = [
    (f"{adjective} {noun}", nouns.split()[(i + 1) % 10])
    for nouns, adjectives, _ in TOPICS.values()
    for adjective, (i, noun) in product(adjectives.split(), enumerate(nouns.split()))
]


def sentences(count, seed=0):
    """Each word is (form, lemma, tag, head, relation), with heads numbered as in CoNLL-U."""
    rng = random.Random(seed)
    return [_sentence(rng) for _ in range(count)]


def conllu(count=400, seed=0, *, spell=str, label=str, spaces=True):
    """`spell` rewrites every word and `label` every tag and relation, to make another language of it."""
    lines = []
    for number, sentence in enumerate(sentences(count, seed), 1):
        lines.append(f"# sent_id = {number}")
        for position, (form, lemma, tag, head, relation) in enumerate(sentence, 1):
            words, misc = [spell(form), spell(lemma)], "_" if spaces else "SpaceAfter=No"
            lines.append(
                "\t".join([str(position), *words, label(tag), "_", "_", str(head), label(relation), "_", misc])
            )
        lines.append("")
    return "\n".join(lines) + "\n"


def _sentence(rng):
    nouns, adjectives, verbs = (words.split() for words in TOPICS[rng.choice(list(TOPICS))])
    words = []

    def add(lemma, tag, relation, ending=""):
        words.append([lemma + ending, lemma, tag, 0, relation])
        return len(words)

    def attach(head, *dependents):
        for dependent in dependents:
            words[dependent - 1][3] = head
        return head

    def noun_phrase(relation, *before):
        if rng.random() < 0.6:
            before += (add(rng.choice(["the", "a"]), "DET", "det"),)
        if rng.random() < 0.6:
            before += (add(rng.choice(adjectives), "ADJ", "amod"),)
        if rng.random() < 0.3:
            before += (add(rng.choice(nouns), "NOUN", "compound"),)
        return attach(add(rng.choice(nouns), "NOUN", relation, rng.choice(["", "", "s"])), *before)

    subject = noun_phrase("nsubj")
    verb = add(rng.choice(verbs), "VERB", "root", rng.choice(["", "s"]))
    attach(verb, subject, noun_phrase("obj"))
    if rng.random() < 0.5:
        attach(verb, noun_phrase("obl", add(rng.choice(["near", "with"]), "ADP", "case")))
    attach(verb, add(".", "PUNCT", "punct"))
    return [tuple(word) for word in words]
