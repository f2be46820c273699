import gzip

import numba
import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import sparse

from ontokom_kg.errors import InputError, MissingError
from ontokom_kg.vectors import glove
from ontokom_kg.vectors.words import WordVectors, train_word2vec

LINES = "star 1 0 0\nhole 0 1 0\nblack_hole 0 0 1\n"


@pytest.fixture
def words():
    return WordVectors(["star", "hole", "black_hole"], np.eye(3, 32, dtype=np.float32), {"holes": "hole"})


def test_a_text_is_made_of_its_longest_tokens(words):
    vectors = words.encode(["Black-holes", "star hole", "hole"])
    assert np.allclose(vectors[[0, 2]], words.vectors[[2, 1]])
    assert vectors[1, :2].min() > 0 and vectors[1, 2] == 0


def test_any_text_gets_a_unit_vector_and_always_the_same(words):
    texts = ["", "?", "unheard", "star 1", "star 2"]
    vectors = words.encode(texts)
    assert vectors.dtype == np.float32 and np.allclose(np.linalg.norm(vectors, axis=1), 1)
    assert len(np.unique(vectors, axis=0)) == 5 and np.allclose(words.encode(texts[::-1]), vectors[::-1])
    assert words.encode([]).shape == (0, 32)


def test_saved_vectors_keep_their_name_and_other_vectors_get_another(words, tmp_path):
    words.save(tmp_path / "words.npz")
    assert WordVectors.load(tmp_path / "words.npz").name == words.name
    assert WordVectors(words.tokens, 2 * words.vectors, words.forms).name != words.name


@pytest.mark.parametrize("name", ["glove.txt", "windows.txt", "fasttext.vec", "glove.txt.gz", "word2vec.bin"])
def test_pretrained_files(tmp_path, name):
    path = tmp_path / name
    text = {"windows.txt": LINES.replace("\n", "\r\n"), "fasttext.vec": f"3 3\n{LINES}"}.get(name, LINES).encode()
    path.write_bytes(gzip.compress(text) if name.endswith("gz") else text)
    if name.endswith("bin"):
        KeyedVectors.load_word2vec_format(path, no_header=True).save_word2vec_format(path, binary=True)
    assert np.allclose(WordVectors.load(path).encode(["Star", "black hole"]), [[1, 0, 0], [0, 0, 1]])


@pytest.mark.parametrize("content", ["", "some plain words\nand more", "star 1 0 0\nhole 0 1", "star nan 0 0"])
def test_a_bad_file_is_named(tmp_path, content):
    (path := tmp_path / "bad.txt").write_text(content)
    with pytest.raises(InputError, match=r"bad\.txt"):
        WordVectors.load(path)
    with pytest.raises(MissingError):
        WordVectors.load(tmp_path / "absent.txt")


@pytest.fixture(scope="module")
def counts():
    """Of 200 words in two topics."""
    topic = np.arange(200) % 2
    rates = np.where(topic[:, None] == topic, 30, 2)
    return sparse.csr_array(np.triu(np.random.default_rng(0).poisson(rates)).astype(np.float32))


def trained(counts, epochs, state=None, jobs=None):
    return list(glove.train(counts, state or glove.start(200, 16), epochs, jobs))[-1]


def test_glove_fits_the_logarithm_of_the_counts(counts):
    (words, contexts), scalars, _ = trained(counts, 20)
    fitted = words @ contexts.T + scalars[0, :, :1] + scalars[1, :, 0]
    assert fitted[::2, ::2].mean() == pytest.approx(np.log(30), abs=0.1)
    assert fitted[::2, 1::2].mean() == pytest.approx(fitted[1::2, ::2].mean(), abs=0.05)
    assert fitted[::2, 1::2].mean() < 1.2


def test_glove_is_the_same_on_any_number_of_threads_and_after_a_pause(counts):
    straight = trained(counts, 4, jobs=numba.config.NUMBA_NUM_THREADS)
    assert np.array_equal(straight.vectors, trained(counts, 4, trained(counts, 2, jobs=1), jobs=1).vectors)


def test_word2vec_puts_words_of_one_topic_together():
    rng, topics = np.random.default_rng(0), [[f"{topic}{n}" for n in range(50)] for topic in "ab"]
    lines = [rng.choice(topics[line % 2], 20).tolist() for line in range(1000)]
    vectors = train_word2vec(lines, dict.fromkeys(topics[0] + topics[1], 200), 16, 5, 5, 1)
    vectors -= vectors.mean(axis=0)
    assert (vectors[:50] @ vectors[:50].T).min() > 0 > (vectors[:50] @ vectors[50:].T).max()
