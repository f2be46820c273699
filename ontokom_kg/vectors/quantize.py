"""Compiles a sentence encoder of the BERT family to an 8-bit ONNX graph.

Ready-made 8-bit graphs share one scale across a batch, so a text's vector changes with its neighbours. This one gives
each token its own scale: it is as fast, closer to the original, and the same in any batch.
"""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save
from safetensors.numpy import load_file
from tokenizers import Tokenizer, normalizers

WEIGHT_RANGE = 63  # seven bits, since AVX2 adds pairs of products in sixteen and would saturate with eight
FIRST_POSITION = {"bert": 0, "mpnet": 2, "roberta": 2, "xlm-roberta": 2}
AS_IN_BERT = {
    "attn.q.": "self.query.",
    "attn.k.": "self.key.",
    "attn.v.": "self.value.",
    "attn.o.": "output.dense.",
    "attention.LayerNorm": "attention.output.LayerNorm",
}


def can_compile(model: Path) -> bool:
    """Is this a plain member of the family whose tokens are averaged?"""
    files = ["config.json", "modules.json", "1_Pooling/config.json", "model.safetensors", "tokenizer.json"]
    if not all((model / file).is_file() for file in files):
        return False
    config, modules, pooling = (json.loads((model / file).read_text()) for file in files[:3])
    modes = [key for key, value in pooling.items() if key.startswith("pooling_mode_") and value]
    return (
        config.get("model_type") in FIRST_POSITION
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("dtype") != "bfloat16"  # NumPy cannot read it
        and all(module["type"].endswith(("Transformer", "Pooling", "Normalize")) for module in modules)
        and (modes == ["pooling_mode_mean_tokens"] or pooling.get("pooling_mode") == "mean")
        and pooling.get("include_prompt", True)
    )


def compile_bert(model: Path, out: Path, max_tokens: int, prompt: str) -> None:
    """Write the tokenizer, the table of word pieces, and the graph that puts rows of that table in context."""
    weights = {
        re.sub("|".join(AS_IN_BERT), lambda part: AS_IN_BERT[part[0]], name.removeprefix("bert.")): value.astype("f4")
        for name, value in load_file(model / "model.safetensors").items()
    }
    _tokenizer(model, prompt).save(str(out / "tokenizer.json"))
    np.save(out / "pieces.npy", weights["embeddings.word_embeddings.weight"].astype(np.float16))
    config = json.loads((model / "config.json").read_text())
    positions = weights["embeddings.position_embeddings.weight"][FIRST_POSITION[config["model_type"]] :][:max_tokens]
    np.save(out / "positions.npy", positions + weights.get("embeddings.token_type_embeddings.weight", [0])[0])
    save(_Graph(weights, config, max_tokens).build(), out / "graph.onnx")


def _tokenizer(model: Path, prompt: str) -> Tokenizer:
    """The model's tokenizer, made to put the prompt before each text."""
    tokenizer = Tokenizer.from_file(str(model / "tokenizer.json"))
    if prompt:
        steps = [normalizers.Prepend(prompt), tokenizer.normalizer]
        tokenizer.normalizer = normalizers.Sequence([step for step in steps if step is not None])
    return tokenizer


class _Graph:
    def __init__(self, weights: dict[str, np.ndarray], config: dict[str, Any], max_tokens: int) -> None:
        self.weights, self.config, self.max_tokens = weights, config, max_tokens
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def build(self) -> Any:
        x = self.norm("tokens", "embeddings")
        extras = ["", "", self.bias()] if self.config["model_type"] == "mpnet" else []
        for number in range(self.config["num_hidden_layers"]):
            x = self.layer(x, f"encoder.layer.{number}", extras)
        tokens, vectors = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("tokens", x))
        graph = helper.make_graph(self.nodes, "encoder", [tokens], [vectors], self.constants)
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def bias(self) -> str:
        """MPNet's attention also goes by distance, in steps that grow beyond eight tokens."""
        ahead = np.arange(self.max_tokens) - np.arange(self.max_tokens)[:, None]
        step = np.where(abs(ahead) < 8, abs(ahead), 2 + 2 * np.log2(abs(ahead).clip(min=8))).astype(int).clip(max=15)
        table = self.weights["encoder.relative_attention_bias.weight"].T[None, :, step + 16 * (ahead > 0)]
        lengths = self.op("Gather", self.op("Shape", "tokens"), np.array([1, 1]))
        return self.op("Slice", table, np.array([0, 0]), lengths, np.array([2, 3]))

    def layer(self, x: str, name: str, extras: list[str]) -> str:
        parts = self.dense(x, *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        heads = self.config["num_attention_heads"]
        attended = self.op("MultiHeadAttention", *parts, *extras, domain="com.microsoft", num_heads=heads)
        x = self.residual(x, attended, f"{name}.attention.output")
        wide = self.op("Gelu", *self.dense(x, f"{name}.intermediate.dense"), domain="com.microsoft")
        return self.residual(x, wide, f"{name}.output")

    def residual(self, x: str, change: str, name: str) -> str:
        return self.norm(self.op("Add", x, *self.dense(change, f"{name}.dense")), name)

    def norm(self, x: str, name: str) -> str:
        gain, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, gain, bias, epsilon=self.config["layer_norm_eps"])

    def dense(self, x: str, *names: str) -> list[str]:
        """One output for each named linear layer; they share the quantised input."""
        peak = self.op("ReduceMax", self.op("Abs", x), axes=[-1])
        step, zero = np.array(1 / 127, np.float32), np.array(128, np.uint8)
        small = self.op("QuantizeLinear", self.op("Div", x, peak), step, zero)
        outputs = []
        for name in names:
            weight = self.weights[f"{name}.weight"].T
            scale = np.abs(weight).max(axis=0).clip(min=1e-12) / WEIGHT_RANGE
            whole = np.rint(weight / scale).astype(np.int8)
            product = self.op("MatMulIntegerToFloat", small, whole, step, scale, zero, domain="com.microsoft")
            outputs.append(self.op("Add", self.op("Mul", product, peak), self.weights[f"{name}.bias"]))
        return outputs

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def constant(self, value: np.ndarray) -> str:
        self.constants.append(numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name
