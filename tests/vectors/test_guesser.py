import numpy as np
import pytest

from ontokom_kg import Project
from ontokom_kg.errors import MissingError
from ontokom_kg.vectors import guesser
from ontokom_kg.vectors.hub import fetch

SMALL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def opened(cache, model=SMALL):
    return guesser.LanguageModel(model, cache)


def test_guesses_are_the_models_own_probabilities_and_are_cached(tmp_path, monkeypatch):
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    monkeypatch.setattr(guesser, "BATCH_TOKENS", 90)  # several batches
    labels, words = ["red wine", "red", "red panda", "{0} 象", "violin", "red wine"], ["wine", "color", "instrument"]
    found = opened(tmp_path).guess(labels) @ opened(tmp_path).answers(words).T

    tokenizer = AutoTokenizer.from_pretrained(fetch(SMALL))
    network = AutoModelForCausalLM.from_pretrained(fetch(SMALL), dtype=torch.float32).requires_grad_(False)
    tokens = [tokenizer.encode(f" {word}")[0] for word in words]
    prompts = (tokenizer(guesser.PROMPT.format(label), return_tensors="pt") for label in labels)
    expected = np.array([network(**prompt).logits[0, -1].log_softmax(0)[tokens].tolist() for prompt in prompts])
    assert np.abs(found - expected).max() < 0.5
    assert found[[0, 1, 4]].argmax(axis=1).tolist() == [0, 1, 2]

    again = opened(tmp_path)
    assert np.array_equal(again.guess(labels) @ again.answers(words).T, found)
    assert "_loaded" not in vars(again)


def test_a_term_list_is_ordered_by_what_the_model_knows(tmp_path):
    kinds = {
        "fish": ["trout", "cod"],
        "bird": ["robin", "swift"],
        "tool": ["hammer", "file"],
        "dance": ["waltz", "polka"],
    }
    expected = {term: kind for kind, terms in kinds.items() for term in terms}
    (file := tmp_path / "terms.txt").write_text("\n".join([*kinds, *expected, "thing", "?"]))
    rows = Project(tmp_path, guesser=SMALL).suggest(file, top=1, explain=True)
    assert sum(expected.get(row["label"]) == row["parent_label"] for row in rows) >= 7
    assert all("language model" in row["evidence"] for row in rows if row["label"] in ("trout", "waltz"))
    assert "--effort high" not in " ".join(rows.notes)
    assert "--effort high" in " ".join(Project(tmp_path).suggest(file).notes)


def test_a_folder_without_a_language_model_is_reported(tmp_path):
    with pytest.raises(MissingError, match="cannot be loaded as a language model"):
        opened(tmp_path / "cache", str(tmp_path)).guess(["oak"])
