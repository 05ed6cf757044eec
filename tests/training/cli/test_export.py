import numpy as np
import pytest
from gensim.models import KeyedVectors

from phrasevec.embedder import Embedder
from tests.training.measuring import train


@pytest.mark.parametrize("name", ["words.txt", "words.bin", "words.bin.gz", "words.vec.gz"])
def test_gensim_reads_the_vectors_that_are_served(tiny_model, tmp_path, name):
    train("export", "--model", tiny_model, "--out", tmp_path / name)
    model, read = Embedder.load(tiny_model), KeyedVectors.load_word2vec_format(tmp_path / name, binary=".bin" in name)
    assert read.index_to_key == model.vocabulary.words
    np.testing.assert_allclose(read.vectors, model.embed(read.index_to_key), atol=1e-6)
