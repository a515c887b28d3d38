"""The layers of an encoder as an ONNX graph, in float32 or in 8-bit integers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import ModelProto, TensorProto, helper, numpy_helper

from corefio.sdk.encoders.architecture import BertArchitecture
from corefio.sdk.encoders.runtime import new_session
from corefio.sdk.encoders.weights import EncoderWeights, Floats

_WEIGHT_LEVELS = 63
"""Weights have seven bits, because AVX2 adds two products in 16 bits, where eight would overflow."""
_INPUT_LEVELS = 127


def encoder_graph(architecture: BertArchitecture, weights: EncoderWeights, depth: int, sample: Floats | None) -> bytes:
    """Returns the graph of the first `depth` layers. Its input is `embeddings`: texts by pieces by width.

    Its outputs are `states.0` for the embeddings and, for each layer N from 1, `states.N`, `queries.N` and `keys.N`.
    Given the embeddings of a `sample` text to set the ranges by, it multiplies in 8-bit integers.
    """
    graph = _GraphBuilder(architecture, weights, "embeddings")
    graph.add_embedding_norm()
    if sample is not None:
        sample = _float_values(architecture, weights, 0, sample)["states.0"]
    for layer in range(1, depth + 1):
        if sample is not None:
            graph.samples = _float_values(architecture, weights, layer, sample)
            sample = graph.samples[f"states.{layer}"]
        graph.add_layer(layer)
    return graph.serialized()


def _float_values(
    architecture: BertArchitecture, weights: EncoderWeights, layer: int, given: Floats
) -> dict[str, Floats]:
    """Runs one layer in float32, and returns its outputs and the input of each of its linear parts."""
    graph = _GraphBuilder(architecture, weights, f"states.{layer - 1}" if layer else "embeddings")
    if layer:
        graph.add_layer(layer)
    else:
        graph.add_embedding_norm()
    graph.outputs += [name for name in graph.linear_inputs if name != graph.input]
    values = new_session(graph.serialized(), one_thread=True).run(graph.outputs, {graph.input: given})
    return {graph.input: given, **dict(zip(graph.outputs, values, strict=True))}


class _GraphBuilder:
    """A graph under construction. A value in it is known by its name."""

    def __init__(self, architecture: BertArchitecture, weights: EncoderWeights, input_name: str) -> None:
        self.input = input_name
        self.outputs: list[str] = []
        self.linear_inputs: list[str] = []
        self.samples: Mapping[str, Floats] = {}
        """Typical inputs of the next layer's linear parts. A part that has one gets 8-bit weights."""
        self._architecture, self._weights = architecture, weights
        operators = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        self._model = ModelProto(ir_version=9, opset_import=operators)

    def serialized(self) -> bytes:
        graph = self._model.graph
        graph.name = "encoder"
        graph.input.append(helper.make_tensor_value_info(self.input, TensorProto.FLOAT, None))
        graph.output.extend(helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in self.outputs)
        serialized: bytes = self._model.SerializeToString()
        return serialized

    def add_embedding_norm(self) -> None:
        self.outputs.append(self._norm(self.input, "embeddings.LayerNorm", "states.0"))

    def add_layer(self, layer: int) -> None:
        names, states = self._architecture.layer_names(layer - 1), f"states.{layer - 1}"
        attended = self._linear(self._attention(states, layer), *self._parameters(names.attention_output))
        states = self._norm(self._node("Add", states, attended), names.attention_norm, f"attended.{layer}")
        expanded = self._linear(states, *self._parameters(names.expansion))
        if self._architecture.activation == "relu":
            expanded = self._node("Relu", expanded, name=f"expanded.{layer}")
        else:
            approximation = "tanh" if self._architecture.activation == "gelu_new" else "none"
            expanded = self._node("Gelu", expanded, name=f"expanded.{layer}", approximate=approximation)
        contracted = self._linear(expanded, *self._parameters(names.contraction))
        self.outputs.append(self._norm(self._node("Add", states, contracted), names.output_norm, f"states.{layer}"))

    def _attention(self, states: str, layer: int) -> str:
        """Adds self-attention. Its scaled queries and its keys are texts by heads by pieces by size."""
        names, heads = self._architecture.layer_names(layer - 1), self._architecture.heads
        size = self._architecture.width // heads
        scaled_query = [part / np.float32(size**0.5) for part in self._parameters(names.query)]
        parts = zip(scaled_query, self._parameters(names.key), self._parameters(names.value), strict=True)
        projected = self._linear(states, *(np.concatenate(part) for part in parts))
        by_head = self._node("Transpose", self._node("Reshape", projected, [0, 0, 3 * heads, size]), perm=[0, 2, 1, 3])
        queries, keys, values = (f"{kind}.{layer}" for kind in ("queries", "keys", "values"))
        self._model.graph.node.append(
            helper.make_node("Split", [by_head], [queries, keys, values], axis=1, num_outputs=3)
        )
        self.outputs += [queries, keys]
        logits = self._node("FusedMatMul", queries, keys, transB=1, domain="com.microsoft")
        context = self._node("MatMul", self._node("Softmax", logits), values)
        by_piece = self._node("Transpose", context, perm=[0, 2, 1, 3])
        return self._node("Reshape", by_piece, [0, 0, heads * size], name=f"context.{layer}")

    def _linear(self, inputs: str, weights: Floats, bias: Floats) -> str:
        self.linear_inputs.append(inputs)
        if inputs in self.samples:
            return self._integer_linear(inputs, weights, bias)
        return self._node("Add", self._node("MatMul", inputs, weights.T), bias)

    def _integer_linear(self, inputs: str, weights: Floats, bias: Floats) -> str:
        """Adds a linear part that multiplies in 8-bit integers, which is about three times as fast.

        A few channels of an encoder's states are far larger than the rest, and would use up the 8 bits. So channels
        are centred and evened out, and the weights make up for it (Xiao and others 2023). Each row of the input has a
        scale of its own, so that a text's result does not depend on the other texts in its batch.
        """
        sample = self.samples[inputs].reshape(-1, weights.shape[1])
        centre, spread = sample.mean(0), sample.std(0, ddof=1)
        usual_spread = np.maximum(np.median(spread), np.float32(1e-6))
        gain = np.sqrt(usual_spread / np.maximum(spread, usual_spread))
        bias, weights = weights @ centre + bias, weights / gain
        weight_scales = np.maximum(np.abs(weights).max(1), np.float32(1e-9)) / _WEIGHT_LEVELS
        weight_levels = np.round(weights / weight_scales[:, None]).astype(np.int8)

        evened = self._node("Mul", self._node("Sub", inputs, centre), gain)
        largest = self._node("Max", self._node("ReduceMax", self._node("Abs", evened), [-1]), np.float32(1e-6))
        step, zero = np.float32(1 / _INPUT_LEVELS), np.uint8(128)
        levels = self._node("QuantizeLinear", self._node("Mul", evened, self._node("Reciprocal", largest)), step, zero)
        product = self._node(
            "MatMulIntegerToFloat", levels, weight_levels.T, step, weight_scales, zero, domain="com.microsoft"
        )
        return self._node("Add", self._node("Mul", product, largest), bias)

    def _norm(self, inputs: str, part: str, name: str) -> str:
        epsilon = self._architecture.layer_norm_eps
        return self._node("LayerNormalization", inputs, *self._parameters(part), name=name, epsilon=epsilon)

    def _parameters(self, part: str) -> tuple[Floats, Floats]:
        return self._weights[f"{part}.weight"], self._weights[f"{part}.bias"]

    def _node(self, operator: str, *inputs: Any, name: str = "", **attributes: Any) -> str:
        """Adds an operator, and returns the name of its result. An input is a value's name, or else a constant."""
        graph = self._model.graph
        input_names = []
        for value in inputs:
            if isinstance(value, str):
                input_names.append(value)
            else:
                input_names.append(f"constant.{len(graph.initializer)}")
                graph.initializer.append(numpy_helper.from_array(np.asarray(value), input_names[-1]))
        name = name or f"value.{len(graph.node)}"
        graph.node.append(helper.make_node(operator, input_names, [name], **attributes))
        return name
