"""A checkpoint as an ONNX graph.

The input is word plus position vectors, [texts, tokens, width], so the large word table stays on
disk. There is no attention mask, because a batch only ever holds texts of one length.
"""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

from askonce.encoder.checkpoint import Checkpoint
from askonce.vectors import Floats

INPUT = "embedded"
_CONTRIB = "com.microsoft"
_CONTRIB_OPERATORS = {"Gelu", "MatMulIntegerToFloat", "MultiHeadAttention"}

Operand: TypeAlias = str | np.ndarray[Any, Any] | np.generic


class Graph:
    """Collects nodes. An operand is the name of a value, or an array that becomes a constant."""

    def __init__(self) -> None:
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def op(self, operator: str, *operands: Operand, **attributes: Any) -> str:
        return self.ops(1, operator, *operands, **attributes)[0]

    def ops(self, count: int, operator: str, *operands: Operand, **attributes: Any) -> list[str]:
        outputs = [f"{operator}_{len(self._nodes)}_{n}" for n in range(count)]
        domain = _CONTRIB if operator in _CONTRIB_OPERATORS else ""
        inputs = [self._name(operand) for operand in operands]
        self._nodes.append(helper.make_node(operator, inputs, outputs, domain=domain, **attributes))
        return outputs

    def serialise(self, width: int, outputs: Sequence[str]) -> bytes:
        graph = helper.make_graph(
            self._nodes,
            "encoder",
            [helper.make_tensor_value_info(INPUT, TensorProto.FLOAT, ["texts", "tokens", width])],
            [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs],
            self._constants,
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIB, 1)]
        model: bytes = helper.make_model(
            graph, opset_imports=opsets, ir_version=9
        ).SerializeToString()
        return model

    def _name(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        name = f"constant_{len(self._constants)}"
        self._constants.append(numpy_helper.from_array(np.asarray(operand), name))
        return name


# Emits `value @ matrix + bias` for the matrix of the given name: this is where precision is chosen.
Product: TypeAlias = Callable[[Graph, str, str, Floats, Floats], str]


def float_product(graph: Graph, _name: str, value: str, matrix: Floats, bias: Floats) -> str:
    return graph.op("Add", graph.op("MatMul", value, matrix), bias)


def add_encoder(
    graph: Graph, checkpoint: Checkpoint, product: Product = float_product
) -> list[str]:
    """Add the whole model. Returns the names of its unit vectors, and of any token features."""

    def linear(value: str, *modules: str) -> str:
        weights, biases = zip(*map(checkpoint.weight_and_bias, modules), strict=True)
        return product(graph, modules[0], value, np.concatenate(weights).T, np.concatenate(biases))

    def norm(value: str, module: str) -> str:
        gain, bias = checkpoint.weight_and_bias(f"{module}.LayerNorm")
        return graph.op("LayerNormalization", value, gain, bias, epsilon=checkpoint.epsilon)

    def residual(value: str, skip: str, module: str) -> str:
        return norm(graph.op("Add", linear(value, f"{module}.dense"), skip), module)

    def first_token(value: str) -> str:
        return graph.op("Gather", value, np.array([0]), axis=1)

    hidden = norm(INPUT, "embeddings")
    for depth in range(checkpoint.layers):
        layer = f"encoder.layer.{depth}"
        parts = [f"{layer}.attention.self.{part}" for part in ("query", "key", "value")]
        projections = graph.ops(3, "Split", linear(hidden, *parts), axis=2)
        context = graph.op("MultiHeadAttention", *projections, num_heads=checkpoint.heads)
        if checkpoint.pooling == "cls" and depth == checkpoint.layers - 1:
            # Nothing reads the other tokens from here on.
            context, hidden = first_token(context), first_token(hidden)
        hidden = residual(context, hidden, f"{layer}.attention.output")
        inner = graph.op("Gelu", linear(hidden, f"{layer}.intermediate.dense"))
        hidden = residual(inner, hidden, f"{layer}.output")

    pooled = graph.op("ReduceMean", hidden, axes=[1], keepdims=0)
    for dense in checkpoint.head:
        pooled = graph.op("Gemm", pooled, dense.weight, dense.bias, transB=1)
        if dense.tanh:
            pooled = graph.op("Tanh", pooled)
    outputs = [graph.op("LpNormalization", pooled)]
    if head := checkpoint.token_head:
        outputs.append(float_product(graph, "token_head", hidden, head.weight.T, head.bias))
    return outputs
