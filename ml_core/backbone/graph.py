"""Builds DINOv2's ONNX graph from its published weights.

The graph takes a picture of any size that is a whole number of patches, and gives one row a
token: the class token, then the patches in reading order.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from ml_core.arrays import Floats

LAYERS = 12
HEAD_WIDTH = 64
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
IMAGENET_SPREAD = np.array([0.229, 0.224, 0.225], np.float32) * 255
RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "FusedMatMul", "Gelu"}


class GraphBuilder:
    """With ``quantised``, the transformer's matrices are multiplied in 8-bit integers."""

    def __init__(self, weights: Mapping[str, Floats], heads: int, quantised: bool) -> None:
        self.weights, self.heads, self.quantised = weights, heads, quantised
        self.width = len(weights["layernorm.weight"])
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def build(self) -> ModelProto:
        tokens = self.embed("pixels")
        for layer in range(LAYERS):
            tokens = self.op("Add", tokens, self.attend(tokens, f"encoder.layer.{layer}"))
            tokens = self.op("Add", tokens, self.feed_forward(tokens, f"encoder.layer.{layer}"))
        tokens = self.op("LayerNormalization", tokens, *self.pair("layernorm"), epsilon=1e-6)
        graph = helper.make_graph(
            self.nodes,
            "dinov2",
            [helper.make_tensor_value_info("pixels", TensorProto.UINT8, ["height", "width", 3])],
            [helper.make_tensor_value_info(tokens, TensorProto.FLOAT, ["tokens", self.width])],
            self.constants,
        )
        opsets = [helper.make_opsetid("", 18), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=9)

    def embed(self, pixels: str) -> str:
        picture = self.op("Cast", pixels, to=TensorProto.FLOAT)
        picture = self.op("Div", self.op("Sub", picture, IMAGENET_MEAN), IMAGENET_SPREAD)
        picture = self.op("Unsqueeze", self.op("Transpose", picture, perm=[2, 0, 1]), [0])
        kernel, bias = self.pair("embeddings.patch_embeddings.projection")
        patches = self.op("Conv", picture, kernel, bias, strides=kernel.shape[2:])

        positions = self.weights["embeddings.position_embeddings"][0]
        side = round((len(positions) - 1) ** 0.5)
        # Bicubic resizing as two matrix products: Resize itself would take as long as the network.
        identity = np.eye(side, dtype=np.float32)
        rows, columns = (
            self.op("Resize", identity, "", "", size, mode="cubic", axes=[0])
            for size in (self.op("Shape", patches, start=axis, end=axis + 1) for axis in (2, 3))
        )
        grid = self.op("MatMul", rows, positions[1:].reshape(side, -1))
        grid = self.op("MatMul", columns, self.op("Reshape", grid, [0, side, self.width]))

        patches = self.op("Transpose", patches, perm=[0, 2, 3, 1])
        patches = self.op("Reshape", self.op("Add", patches, grid), [-1, self.width])
        class_token = self.weights["embeddings.cls_token"][0] + positions[:1]
        return self.op("Concat", class_token, patches, axis=0)

    def attend(self, tokens: str, layer: str) -> str:
        roles = [self.pair(f"{layer}.attention.attention.{r}") for r in ("query", "key", "value")]
        matrix, bias = (np.concatenate(arrays) for arrays in zip(*roles, strict=True))
        packed = self.normalised_linear(tokens, f"{layer}.norm1", matrix, bias)
        packed = self.op("Reshape", packed, [-1, 3 * self.heads, HEAD_WIDTH])
        packed = self.op("Transpose", packed, perm=[1, 0, 2])
        query, key, value = (f"{packed}_{role}" for role in "qkv")
        self.nodes.append(helper.make_node("Split", [packed], [query, key, value], num_outputs=3))
        affinity = self.op("FusedMatMul", query, key, transB=1, alpha=HEAD_WIDTH**-0.5)
        mixed = self.op("MatMul", self.op("Softmax", affinity), value)
        mixed = self.op("Reshape", self.op("Transpose", mixed, perm=[1, 0, 2]), [-1, self.width])
        output = self.scaled(f"{layer}.attention.output.dense", f"{layer}.layer_scale1")
        return self.linear(mixed, *output)

    def feed_forward(self, tokens: str, layer: str) -> str:
        hidden = self.normalised_linear(tokens, f"{layer}.norm2", *self.pair(f"{layer}.mlp.fc1"))
        hidden = self.op("Gelu", hidden)
        matrix, bias = self.scaled(f"{layer}.mlp.fc2", f"{layer}.layer_scale2")
        if not self.quantised:
            return self.linear(hidden, matrix, bias)
        # A few tokens here are a hundred times the rest, and one scale for all ruins the output.
        peak = self.op("Max", self.op("ReduceMax", hidden, [-1]), np.float32(0.2))
        product = self.linear(self.op("Div", hidden, peak), matrix, np.zeros_like(bias))
        return self.op("Add", self.op("Mul", product, peak), bias)

    def normalised_linear(self, tokens: str, norm: str, matrix: Floats, bias: Floats) -> str:
        gain, shift = self.pair(norm)
        # SmoothQuant, with each channel's range read off the norm's own gain and shift.
        reach = 3 * np.abs(gain) + np.abs(shift)
        balance = np.sqrt(reach / np.abs(matrix).max(axis=0).clip(1e-5)).clip(1e-3)
        tokens = self.op(
            "LayerNormalization", tokens, gain / balance, shift / balance, epsilon=1e-6
        )
        return self.linear(tokens, matrix * balance, bias)

    def linear(self, rows: str, matrix: Floats, bias: Floats) -> str:
        if not self.quantised:
            return self.op("Add", self.op("MatMul", rows, matrix.T), bias)
        # Without VNNI, x86 adds each two neighbouring products in 16 bits, which saturates unless
        # the two weights' sum fits in a byte as well.
        neighbours = matrix[:, ::2] + matrix[:, 1::2]
        step = np.abs(np.hstack([matrix, neighbours])).max(axis=1).clip(1e-18) / 127
        levels = np.round(matrix.T / step).astype(np.int8)
        return self.op("DynamicQuantizeMatMul", rows, levels, step, "", bias)

    def pair(self, name: str) -> tuple[Floats, Floats]:
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def scaled(self, name: str, layer_scale: str) -> tuple[Floats, Floats]:
        matrix, bias = self.pair(name)
        scale = self.weights[f"{layer_scale}.lambda1"]
        return matrix * scale[:, None], bias * scale

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node and name its output. Inputs that are not names become constants."""
        names = [value if isinstance(value, str) else self.constant(value) for value in inputs]
        output = f"{kind}_{len(self.nodes)}"
        domain = "com.microsoft" if kind in RUNTIME_OPERATORS else ""
        self.nodes.append(helper.make_node(kind, names, [output], domain=domain, **attributes))
        return output

    def constant(self, value: Any) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(value), name))
        return name
