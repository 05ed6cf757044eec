import gzip
import lzma
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasevec.errors import UserError
from training.words.files import adopt_vectors, read_vectors
from training.words.table import WordTable

WORDS = ["the", "Café", "東京", "2"]
ROWS = np.array([[0.5, -1, 2], [1e-5, 0, 3], [1, 2, 3], [4, 5, 6]], np.float32)
GLOVE = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, ROWS, strict=True))


def binary(rows=ROWS, end=b"\n"):
    records = (word.encode() + b" " + row.tobytes() + end for word, row in zip(WORDS, rows, strict=True))
    return b"%d %d\n" % rows.shape + b"".join(records)


FILES = {
    "glove.txt": GLOVE.encode(),
    "glove.txt.gz": gzip.compress(GLOVE.encode()),
    "word2vec": f"4 3\n{GLOVE}".encode(),
    "text-called.bin": f"4 3\n{GLOVE}".encode(),
    "fasttext.vec": f"4 3\n{GLOVE}".replace("\n", " \n").encode(),
    "windows.txt": f"4 3\n{GLOVE}\n".replace("\n", "\r\n").encode("utf-8-sig"),
    "tabs.tsv": GLOVE.replace(" ", "\t").encode(),
    "word2vec.bin": binary(),
    "binary-called.txt": binary(end=b""),
    "word2vec.bin.xz": lzma.compress(binary()),
}


def read(folder, name, data):
    (folder / name).write_bytes(data)
    return read_vectors(str(folder / name))


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_table(tmp_path, name):
    table = read(tmp_path, name, FILES[name])
    assert table.words == WORDS
    np.testing.assert_array_equal(table.rows, ROWS)


@given(st.integers(0, 2**32), st.integers(2, 60))
def test_any_binary_file_is_told_from_text(tmp_path_factory, seed, dim):
    rows = np.random.default_rng(seed).standard_normal((4, dim), np.float32)
    np.testing.assert_array_equal(read(tmp_path_factory.getbasetemp(), "vectors", binary(rows)).rows, rows)


def test_fasttexts_own_binary(tmp_path):
    from gensim.models.fasttext import FastText, save_facebook_model

    model = FastText([WORDS] * 3, vector_size=4, min_count=1, bucket=20, workers=1)
    save_facebook_model(model, str(tmp_path / "model.bin"))
    table = read_vectors(str(tmp_path / "model.bin"))
    assert sorted(table.words) == sorted(WORDS)
    np.testing.assert_allclose(table.rows, model.wv[table.words], atol=1e-6)


def test_a_spacy_folder(tmp_path):
    import spacy

    pipeline = spacy.blank("xx")
    for word, row in zip(WORDS, ROWS, strict=True):
        pipeline.vocab.set_vector(word, row)
    pipeline.to_disk(tmp_path)
    table = read_vectors(str(tmp_path))
    assert table.words == WORDS
    np.testing.assert_array_equal(table.rows, ROWS)


def test_a_glove_word_may_hold_spaces(tmp_path):
    assert read(tmp_path, "a.txt", f"{GLOVE}. . . 1 2 3\n\xa0 1 2 3\n".encode()).words[-2:] == [". . .", "\xa0"]


def test_an_odd_first_word_does_not_make_text_look_binary(tmp_path):
    assert read(tmp_path, "a.vec", f"5 3\nla coruña 1 2 3\n{GLOVE}".encode()).words == ["la coruña", *WORDS]
    assert read(tmp_path, "a.vec", f"5 3\n  1 2 3\n{GLOVE}".encode()).words == WORDS


@pytest.mark.parametrize("header", [b"", b"7 3\n"])
def test_rows_with_no_usable_word_are_skipped_and_counted(tmp_path, capsys, header):
    odd = b"route 66 1 2 3\n" + b"  1 2 3\n" + "東京".encode()[:-1] + b" 1 2 3\n"
    table = read(tmp_path, "a.vec", header + odd + GLOVE.encode())
    assert table.words == WORDS
    np.testing.assert_array_equal(table.rows, ROWS)
    assert "skipped 3 rows" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (f"{GLOVE}dog 1\n".encode(), "line 5: expected a word and 3 numbers, found 1"),
        (f"4 2\n{GLOVE}".encode(), "line 2: expected one word in UTF-8 and 2 numbers; most lines differ"),
        (GLOVE.replace("0.5", "0,5").encode(), "line 1: '0,5' is not a number"),
        (GLOVE.replace("0.5", "nan").encode(), "the vector of 'the' holds NaN"),
        (f"9 3\n{GLOVE}".encode(), "promises 9 words, and it has 4"),
        (binary()[:-5], "is cut short"),
        (GLOVE.encode("utf-16"), "is not UTF-8"),
        (b"", "has no word vectors"),
    ],
    ids=range(8),
)
def test_a_broken_file_gets_its_cause(tmp_path, data, message):
    with pytest.raises(UserError, match=message):
        read(tmp_path, "vectors", data)


def test_the_first_row_of_a_word_wins_and_coverage_is_reported(capsys):
    words = ["Dog", "rare", "cat", "dog", "New_York", "void"]
    rows = np.array([[1, 1], [2, 2], [3, 3], [4, 4], [5, 5], [0, 0]], np.float32)
    table = adopt_vectors(WordTable(words, rows), Counter(cat=5, dog=3, void=1, bird=1), 10, splits_text=True)
    assert table.words == ["cat", "dog", "rare"]
    assert table.rows[:, 0].tolist() == [3, 1, 2]
    report = capsys.readouterr().err
    assert "1 normalise to an earlier word, whose row wins, such as 'dog'" in report
    assert "cover 80.0% of the corpus's tokens and 50.0% of its distinct words" in report
    with pytest.raises(UserError, match="no word of the corpus"):
        adopt_vectors(WordTable(words, rows), Counter(hund=1), 10, splits_text=True)
