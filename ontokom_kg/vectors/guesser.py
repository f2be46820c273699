"""A small language model, asked what each label is a kind of. It knows that bigos is a stew; an encoder does not."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ontokom_kg.errors import MissingError
from ontokom_kg.types import Progress, quiet
from ontokom_kg.vectors.cache import VectorCache, model_folder, model_name
from ontokom_kg.vectors.hub import fetch

ENGLISH = "HuggingFaceTB/SmolLM2-360M"
FORMAT = 1  # rises when the prompt changes
PROMPT = """Terms and their broader terms.
- oak is a kind of tree
- tango is a kind of ballroom dance
- inflation is a kind of monetary policy
- ion thrusters is a kind of electric propulsion
- spaniel is a kind of hunting dog
- {} is a kind of"""
MAX_LABEL = 120  # characters
BFLOAT16 = "avx512_bf16", "amx_bf16"  # features of a processor
BATCH_TOKENS = 512
LABELS_STEP, WORDS_STEP = 256, 10_000  # between two writes to the cache

Tokens = tuple[int, ...]


class LanguageModel:
    """The guesser of a hub name or a folder. Nothing is loaded until needed."""

    def __init__(self, model: str, cache: Path) -> None:
        self.model, self.name = model, model_name(model, FORMAT)
        self.folder = model_folder(cache, self.name)

    def guess(self, labels: Sequence[str], progress: Progress = quiet) -> NDArray[np.float32]:
        cache = VectorCache(self.folder / "guesses.sqlite")
        return cache.vectors([label[:MAX_LABEL] for label in labels], self._states, LABELS_STEP, "Guessing", progress)

    def answers(self, words: Sequence[str]) -> NDArray[np.float32]:
        return VectorCache(self.folder / "answers.sqlite").vectors(words, self._outputs, WORDS_STEP)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer, logging

        logging.disable_progress_bar()
        folder, gpu = fetch(self.model), torch.cuda.is_available()
        features: Any = getattr(torch.cpu, "get_capabilities", dict)()  # an older torch does not tell
        halves = gpu or any(map(features.get, BFLOAT16))  # twice as fast there, and far slower elsewhere
        try:
            network: Any = AutoModelForCausalLM.from_pretrained(
                folder, dtype=torch.bfloat16 if halves else torch.float32, attn_implementation="sdpa"
            )
            return AutoTokenizer.from_pretrained(folder), network.to("cuda" if gpu else "cpu").requires_grad_(False)
        except Exception as error:  # the loaders of model files share no narrower type
            raise MissingError(
                f"{self.model} cannot be loaded as a language model: {str(error).partition(chr(10))[0]} "
                'Name a causal language model, or set guesser = "none".'
            ) from error

    def _outputs(self, words: Sequence[str]) -> NDArray[np.float32]:
        """The output weights of each word's first token, and -1 to take off what `_states` appends."""
        tokenizer, network = self._loaded
        tokens = tokenizer([f" {word}" for word in words], add_special_tokens=False).input_ids
        weights = network.get_output_embeddings().weight[[first for first, *_ in tokens]].float().cpu().numpy()
        return np.pad(weights, ((0, 0), (0, 1)), constant_values=-1)

    def _states(self, labels: Sequence[str]) -> NDArray[np.float32]:
        """The state after each prompt, and the log of the sum that turns its outputs into probabilities."""
        import torch

        tokenizer, network = self._loaded
        found = []
        for nodes, paths in _tries(tokenizer([PROMPT.format(label) for label in labels]).input_ids):
            sees = np.zeros((len(nodes), len(nodes)), bool)
            for path in paths:
                sees[np.ix_(path, path)] = np.tri(len(path), dtype=bool)
            given = {
                "input_ids": [node[-1] for node in nodes],
                "position_ids": [len(node) - 1 for node in nodes],
                "attention_mask": sees[None],
            }
            inputs = {name: torch.tensor(value, device=network.device)[None] for name, value in given.items()}
            states = network.base_model(**inputs, use_cache=False).last_hidden_state[0, [path[-1] for path in paths]]
            sums = network.get_output_embeddings()(states).float().logsumexp(1, keepdim=True)
            found.append(torch.hstack([states.float(), sums]).cpu().numpy())
        return np.concatenate(found)


def _tries(prompts: list[list[int]]) -> Iterator[tuple[list[Tokens], list[list[int]]]]:
    """Batches in which the prompts share their common beginnings: the nodes, and each prompt's path through them."""
    nodes: dict[Tokens, int] = {}
    paths = []
    for number, prompt in enumerate(prompts, 1):
        paths.append([nodes.setdefault(tuple(prompt[: end + 1]), len(nodes)) for end in range(len(prompt))])
        if len(nodes) >= BATCH_TOKENS or number == len(prompts):
            yield list(nodes), paths
            nodes, paths = {}, []
