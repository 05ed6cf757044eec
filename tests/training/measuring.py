"""Running evaluate, plot and tune in this process, and toy benchmarks in the published formats."""

import io
import json
import random
import sys
from contextlib import redirect_stdout
from unittest.mock import patch

from tests.treebank import TOPICS
from training.__main__ import main

NOUNS, ADJECTIVES, VERBS = ([words[kind].split() for words in TOPICS.values()] for kind in range(3))


def train(*arguments):
    """What `phrasevec-train` prints. An error is a SystemExit that holds its line."""
    with patch.object(sys, "argv", ["phrasevec-train", *map(str, arguments)]), redirect_stdout(io.StringIO()) as output:
        try:
            main()
        except SystemExit as stop:
            if stop.code:
                raise
    return output.getvalue()


def report(*arguments):
    return json.loads(train(*arguments, "--json"))


def rated_pairs(count, *kinds, seed=0):
    """Phrases with a word of each kind. A pair from one topic is rated 5 to 7, and any other 1 to 3."""
    rng = random.Random(seed)
    pairs = []
    for _ in range(count):
        topics = rng.choices(range(len(TOPICS)), k=2)
        left, right = (" ".join(rng.choice(kind[topic]) for kind in kinds) for topic in topics)
        pairs.append((left, right, rng.randint(1, 3) + 4 * (topics[0] == topics[1])))
    return pairs


def write_benchmarks(folder):
    rng = random.Random(0)
    nouns = [noun for topic in NOUNS for noun in topic]

    def write(name, lines):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("".join(f"{line}\n" for line in lines))

    def questions(rest):
        for topic, others in zip(range(4), (nouns[10:], nouns[20:], nouns[:20], nouns[:30]), strict=True):
            for adjective in ADJECTIVES[topic]:
                noun, answer = rng.sample(NOUNS[topic], 2)
                yield from (f"{adjective}\tJJ", f"{noun}\tNN", *rest(adjective, noun, answer, rng.sample(others, 4)))

    # Verb-object rows have the object first.
    kinds = {"adjectivenouns": (ADJECTIVES, NOUNS), "compoundnouns": (NOUNS, NOUNS), "verbobjects": (NOUNS, VERBS)}
    write(
        "ml2010/mitchell_data.txt",
        ["participant type ver s1lemma1 s1lemma2 s2lemma1 s2lemma2 rating"]
        + [
            f"participant{rater} {name} 1 {left} {right} {rating + rng.randint(0, 1)}"
            for name, words in kinds.items()
            for rater in range(3)
            for left, right, rating in rated_pairs(20, *words)
        ],
    )
    bigrams = rated_pairs(30, ADJECTIVES, NOUNS, seed=1)
    write(
        "bird/BiRD.txt",
        ["pair\tterm1\tterm2\tterm2: unigram or bigram\tsource\trelation\trelatedness score\tpos"]
        + [f"({a}, {b})\t{a}\t{b}\tbigram\ttoy\tNone\t{rating**3 / 343}\ta-n" for a, b, rating in bigrams],
    )
    write(
        "ks2014/svo_diff_emnlp2013_turk.txt",
        ["annotator subject1 verb1 object1 subject2 verb2 object2 score"]
        + [f"01 {a} {b} {rating}" for a, b, rating in rated_pairs(20, NOUNS, VERBS, NOUNS)],
    )
    for split in ("dev", "test"):
        pairs = [*rated_pairs(19, VERBS, ADJECTIVES, NOUNS, seed=split), ("zxqvw dog", "tax", 1)]
        write(f"annotated-ppdb/ppdb_{split}.txt", (f"{a}|||{b}|||{rating}" for a, b, rating in pairs))
        lost_word = ["\t", "dog\tNN", "cat"]  # the published files have such records
        write(f"ppdb-bigram/ppdb.xxl.b2u.{split}", [*lost_word, *questions(lambda a, n, answer, wrong: [answer])])
    write("ppdb-bigram/candidates-10k.txt", nouns)
    for split in ("train", "test"):
        write(f"turney2012/jair.{split}", questions(lambda a, n, answer, wrong: [answer, a, n, *wrong]))
        write(
            f"semeval2013/en.{split}Set",
            questions(lambda a, n, answer, wrong: rng.choice([(answer, 1), (wrong[0], 0)])),
        )
    for name in ("EN-SIMLEX-999", "EN-MEN-TR-3k"):
        write(f"words/{name}.txt", (f"{a}\t{b}\t{rating}" for a, b, rating in rated_pairs(30, NOUNS, seed=name)))
    titles = (f"{i},{case(noun)},topic{i // 10}" for i, noun in enumerate(nouns) for case in (str.lower, str.upper))
    write("job-titles/titles.csv", [",vacancyTitle,conceptUri", *titles])
    write("autofj/Toy/left.csv", ["id,title", *(f"{i + 100},{noun}" for i, noun in enumerate(nouns))])
    write("autofj/Toy/right.csv", ["id,title", *(f"{i},{noun.title()}" for i, noun in enumerate(nouns[:8]))])
    truth = (f'{i + 100},{noun},{i},"{noun.title()}"' for i, noun in enumerate(nouns[:8]))
    write("autofj/Toy/gt.csv", ["id_l,title_l,id_r,title_r", *truth])
    return folder
