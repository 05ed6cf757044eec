"""Cutting an ONNX graph in two. The onnx package could, but serving does not depend on it."""

from collections.abc import Collection, Sequence
from typing import Any

from google.protobuf.descriptor_pb2 import FileDescriptorProto
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.text_format import Parse

# The few fields of onnx.proto that are read here. protobuf carries all the others through unchanged.
_SCHEMA = """
name: "wiring.proto"
message_type { name: "Model" field { name: "graph" number: 7 type_name: "Graph" } }
message_type {
  name: "Graph"
  field { name: "nodes" number: 1 label: LABEL_REPEATED type_name: "Node" }
  field { name: "inputs" number: 11 label: LABEL_REPEATED type_name: "Value" }
  field { name: "outputs" number: 12 label: LABEL_REPEATED type_name: "Value" }
}
message_type {
  name: "Node"
  field { name: "inputs" number: 1 label: LABEL_REPEATED type: TYPE_STRING }
  field { name: "outputs" number: 2 label: LABEL_REPEATED type: TYPE_STRING }
  field { name: "operator" number: 4 type: TYPE_STRING }
}
message_type {
  name: "Value"
  field { name: "name" number: 1 type: TYPE_STRING }
  field { name: "type" number: 2 type: TYPE_BYTES }
}
"""
_FLOAT_TENSOR = b"\x0a\x02\x08\x01"  # TypeProto { tensor_type { elem_type: FLOAT } }

_POOL = DescriptorPool()
_POOL.Add(Parse(_SCHEMA, FileDescriptorProto()))
_Model: Any = GetMessageClass(_POOL.FindMessageTypeByName("Model"))


def products_of(serialised: bytes, name: str) -> list[str]:
    """The results of multiplying the input `name` by a matrix."""
    nodes = _Model.FromString(serialised).graph.nodes
    return [node.outputs[0] for node in nodes if node.operator == "MatMul" and node.inputs[0] == name]


def up_to(serialised: bytes, results: Sequence[str]) -> bytes:
    """The graph that stops at these float results."""
    model = _Model.FromString(serialised)
    del model.graph.outputs[:]
    for name in results:
        model.graph.outputs.add(name=name, type=_FLOAT_TENSOR)
    needed = _prune(model.graph, given=())
    for position in reversed(range(len(model.graph.inputs))):
        if model.graph.inputs[position].name not in needed:
            del model.graph.inputs[position]
    return bytes(model.SerializeToString())


def onward_from(serialised: bytes, results: Sequence[str]) -> bytes:
    """The graph that takes these float results as further inputs, and does not compute them."""
    model = _Model.FromString(serialised)
    for name in results:
        model.graph.inputs.add(name=name, type=_FLOAT_TENSOR)
    _prune(model.graph, given=results)
    return bytes(model.SerializeToString())


def _prune(graph: Any, given: Collection[str]) -> set[str]:
    """Remove the nodes that no output needs. Returns the names that are still read."""
    needed = {output.name for output in graph.outputs}
    for position in reversed(range(len(graph.nodes))):
        node = graph.nodes[position]
        if any(name in needed and name not in given for name in node.outputs):
            needed.update(node.inputs)
        else:
            del graph.nodes[position]
    return needed
