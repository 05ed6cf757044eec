"""The graphs behind `phrasevec.runtime.kernels`. They are kept as files, because the library does not depend on onnx.

`python -m training.kernel_graphs` writes them again.
"""

from onnx import TensorProto

from phrasevec.runtime.kernels import kernel_file
from training.onnx_graph import GraphBuilder


def _integer_product() -> bytes:
    graph = GraphBuilder()
    queries = graph.input("queries", TensorProto.UINT8, "queries", "width")
    codes = graph.input("codes", TensorProto.INT8, "width", "rows")
    return graph.serialise(graph.op("MatMulInteger", queries, codes), kind=TensorProto.INT32)


def _weighted_sums() -> bytes:
    graph = GraphBuilder()
    codes, weights = graph.input("codes", TensorProto.INT8, "rows", "width"), graph.floats("weights", "rows")
    zeros = graph.op("ConstantOfShape", graph.ints("shape", 2))
    weighted = graph.op("DequantizeLinear", codes, weights, axis=0)
    return graph.serialise(graph.op("ScatterND", zeros, graph.ints("owners", "rows", 1), weighted, reduction="add"))


def kernel_graphs() -> dict[str, bytes]:
    return {"integer-product": _integer_product(), "weighted-sums": _weighted_sums()}


if __name__ == "__main__":
    for name, serialised in kernel_graphs().items():
        kernel_file(name).write_bytes(serialised)
