"""The graph behind the search index. It is kept as a file, because the service does not depend on onnx.

`python -m training.scan_graph` writes it again.
"""

from onnx import TensorProto

from phrasevec.search.sketch import SCAN_GRAPH
from training.onnx_graph import GraphBuilder


def scan_graph() -> bytes:
    graph = GraphBuilder()
    queries = graph.input("queries", TensorProto.UINT8, "queries", "width")
    codes = graph.input("codes", TensorProto.INT8, "width", "rows")
    return graph.serialise(graph.op("MatMulInteger", queries, codes), kind=TensorProto.INT32)


if __name__ == "__main__":
    SCAN_GRAPH.write_bytes(scan_graph())
