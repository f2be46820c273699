import json
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest

from ontokom_kg.config import Config
from ontokom_kg.errors import InputError, MissingError
from ontokom_kg.types import Encoders
from ontokom_kg.vectors import guesser
from ontokom_kg.vectors.cache import VectorCache, model_folder
from ontokom_kg.vectors.choice import chosen_encoder, chosen_guesser
from ontokom_kg.vectors.encoder import ENGLISH, LARGER, MULTILINGUAL, open_encoder
from ontokom_kg.vectors.hub import REVISIONS, fetch

TEXTS = ["oak", "pine", "", "sports car", "a tree of the beech family that bears acorns", "Éléphant 象", "leaf " * 900]


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    open_encoder("auto", "en", folder).encode(TEXTS)
    return folder


@pytest.fixture
def local_model(tmp_path):
    return shutil.copytree(fetch(ENGLISH), tmp_path / "model")


def test_auto_goes_by_language_and_loads_nothing(tmp_path):
    models = [open_encoder("auto", language, tmp_path).model for language in ("en", "en-GB", "", "fr")]
    assert models == [ENGLISH, ENGLISH, ENGLISH, MULTILINGUAL]
    assert not list(tmp_path.iterdir())


def test_a_vector_is_the_same_in_any_batch(cache):
    runtime = open_encoder("auto", "en", cache).runtime
    assert np.array_equal(runtime(TEXTS), np.concatenate([runtime([text]) for text in TEXTS]))


def test_cached_texts_need_no_model_and_give_the_same_vectors(cache):
    texts = ["birch", "oak", "birch", "nul\0byte"]
    cold, encoder = open_encoder("auto", "en", cache).encode(texts), open_encoder("auto", "en", cache)
    assert np.array_equal(encoder.encode(texts), cold)
    assert "runtime" not in vars(encoder)
    assert cold.dtype == np.float32
    assert np.allclose(np.linalg.norm(cold, axis=1), 1)
    assert encoder.encode([]).shape == (0, 384)


def test_the_compiled_model_agrees_with_the_original(cache, local_model):
    (local_model / "config.json").write_text(
        json.dumps(json.loads((local_model / "config.json").read_text()) | {"hidden_act": "gelu_python"})
    )  # the same function under a name that is not compiled
    original = open_encoder(str(local_model), "en", cache)
    cosines = np.sum(original.encode(TEXTS) * open_encoder("auto", "en", cache).encode(TEXTS), axis=1)
    assert not (original.folder / "compiled").exists()
    assert cosines.min() > 0.97
    assert cosines.mean() > 0.99


@pytest.mark.parametrize("kind", ["mpnet", "xlm-roberta"])
def test_the_other_architectures_compile_alike(kind, local_model, tmp_path):
    """With random weights, large enough for positions and distances to matter."""
    import torch
    from transformers import AutoConfig, AutoModel

    sizes = {"hidden_size": 384, "num_hidden_layers": 2, "num_attention_heads": 12, "intermediate_size": 64}
    torch.manual_seed(0)
    model = AutoModel.from_config(AutoConfig.for_model(kind, vocab_size=30522, initializer_range=0.05, **sizes)).eval()
    if kind == "mpnet":
        torch.nn.init.normal_(model.encoder.relative_attention_bias.weight, std=3)
    model.save_pretrained(local_model)
    runtime = open_encoder(str(local_model), "en", tmp_path).runtime
    text = "a tall tree of the beech family that bears acorns, and whose hard wood is sawn for ships and floors"
    expected = model(torch.tensor([runtime.tokenizer.encode(text).ids])).last_hidden_state.mean(1).detach().numpy()
    assert np.linalg.norm(runtime([text]) - expected) < 0.05 * np.linalg.norm(expected)


def rewrite(file, **settings):
    file.write_text(json.dumps(json.loads(file.read_text()) | settings))


@pytest.mark.parametrize("pooling", ["mean", "cls"])
def test_a_models_prompt_and_pooling_are_honoured(local_model, tmp_path, pooling):
    from sentence_transformers import SentenceTransformer

    rewrite(local_model / "config_sentence_transformers.json", prompts={"query": "a question about: "})
    before = open_encoder(str(local_model), "en", tmp_path).name
    modes = {"pooling_mode_mean_tokens": pooling == "mean", "pooling_mode_cls_token": pooling == "cls"}
    rewrite(local_model / "1_Pooling/config.json", **modes)
    encoder = open_encoder(str(local_model), "en", tmp_path)
    expected = SentenceTransformer(str(local_model)).encode(["a question about: oak"], normalize_embeddings=True)
    assert np.sum(encoder.encode(["oak"]) * expected) > 0.98
    assert encoder.name != before


def test_e5_gets_its_prompt_and_none_of_the_vectors_that_were_cached_without_it(tmp_path):
    e5 = "intfloat/e5-small-v2"
    stale = VectorCache(model_folder(tmp_path, f"{e5}@1") / "vectors.sqlite")
    stale.vectors(["oak"], lambda _: np.ones((1, 384), np.float32), step=1)
    encoder = open_encoder(e5, "en", tmp_path)
    assert np.array_equal(encoder.encode(["pine", "oak"])[1], open_encoder(e5, "en", tmp_path).encode(["oak"])[0])
    assert encoder.encode(["oak"]).std() > 0
    assert encoder.runtime.tokenizer.encode("oak").tokens == ["[CLS]", "query", ":", "oak", "[SEP]"]


def test_a_model_that_was_cached_without_its_pooling_is_completed_or_refused(tmp_path):
    snapshot = tmp_path / f"models--{ENGLISH.replace('/', '--')}" / "snapshots" / REVISIONS[ENGLISH]
    shutil.copytree(fetch(ENGLISH), snapshot, ignore=shutil.ignore_patterns("modules.json", "1_Pooling"))
    script = f"from ontokom_kg.vectors import hub, runtimes; hub.fetch({ENGLISH!r}, runtimes.SETTINGS)"

    def fetched(**environment):
        environment = os.environ | {"HF_HUB_CACHE": str(tmp_path)} | environment
        return subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)

    assert "cannot be downloaded" in fetched(HF_HUB_OFFLINE="1").stderr
    assert fetched().returncode == 0 and (snapshot / "1_Pooling/config.json").exists()


def test_our_own_choices_are_pinned_and_keep_their_caches(tmp_path):
    assert set(REVISIONS) == {*LARGER, *LARGER.values(), guesser.ENGLISH}
    assert fetch(ENGLISH).name == REVISIONS[ENGLISH]
    assert open_encoder("auto", "en", tmp_path).name == f"{ENGLISH}@1"


def test_high_effort_adds_larger_models_unless_an_encoder_is_named(tmp_path):
    def name(language="en", **settings):
        config = Config(cache=str(tmp_path), **settings)
        return Encoders(chosen_encoder(config, language), chosen_guesser(config, language)).name

    assert name(effort="high").startswith(f"{name()} + {LARGER[ENGLISH]}")
    assert name(effort="high").startswith(f"{name(effort='high', guesser='none')} with ")
    assert name("fr", effort="high") == name("fr", effort="high", guesser="none")
    assert name(effort="high", encoder=ENGLISH) == name()


def test_the_name_follows_a_folders_files(local_model, tmp_path):
    before = open_encoder(str(local_model), "en", tmp_path).name
    assert open_encoder(str(local_model), "en", tmp_path).name == before
    (local_model / "model.safetensors").write_bytes(b"damaged")
    damaged = open_encoder(str(local_model), "en", tmp_path)
    assert damaged.name != before
    with pytest.raises(MissingError, match="cannot be loaded as a sentence encoder"):
        damaged.encode(["oak"])


def test_a_model_that_is_nowhere_is_reported(tmp_path):
    with pytest.raises(MissingError, match="is no folder and cannot be downloaded"):
        open_encoder(str(tmp_path / "no" / "model"), "en", tmp_path).encode(["oak"])


@pytest.mark.parametrize(
    ("file", "kept"),
    [
        *(("vectors.sqlite", kept) for kept in (0.001, 0.5, 0.999)),
        ("compiled/graph.onnx", 0.5),
        ("compiled/pieces.npy", 0.999),
        ("compiled/tokenizer.json", 0),
    ],
)
def test_a_cut_file_in_the_cache_is_made_again(file, kept, cache, tmp_path):
    encoder = open_encoder("auto", "en", shutil.copytree(cache, tmp_path / "cache"))
    os.truncate(encoder.folder / file, int(kept * (encoder.folder / file).stat().st_size))
    texts = [*TEXTS, f"a text that is new, {tmp_path.name}"]
    assert np.array_equal(encoder.encode(texts), open_encoder("auto", "en", cache).encode(texts))


def test_a_cache_that_cannot_be_written_is_reported(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="writable cache folder"):
        open_encoder("auto", "en", tmp_path / "file").encode(["oak"])


def test_two_processes_fill_one_empty_cache_offline_and_without_torch(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    script = (
        "import sys, pathlib; from ontokom_kg.vectors.encoder import open_encoder;"
        "vectors = open_encoder('auto', 'en', pathlib.Path(sys.argv[1])).encode(['oak', 'pine']);"
        "print(vectors.sum(), 'torch' in sys.modules)"
    )
    runs = [subprocess.Popen([sys.executable, "-c", script, tmp_path], stdout=subprocess.PIPE, text=True) for _ in "12"]
    expected = open_encoder("auto", "en", cache).encode(["oak", "pine"]).sum()
    assert [run.communicate()[0] for run in runs] == [f"{expected!s} False\n"] * 2
