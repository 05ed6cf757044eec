"""Running ONNX graphs."""

from typing import Any

import onnxruntime
from numpy.typing import NDArray


class Graph:
    """Runs on the calling thread. onnxruntime's own threads spin, and ignore a container's quota."""

    def __init__(self, serialised: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it keeps a plan for every batch shape that it has seen
        options.log_severity_level = 3  # errors only
        self._session = onnxruntime.InferenceSession(serialised, options, providers=["CPUExecutionProvider"])
        self.inputs: list[str] = [wanted.name for wanted in self._session.get_inputs()]
        self._outputs = [output.name for output in self._session.get_outputs()]

    def __call__(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs: list[NDArray[Any]] = self._session.run(self._outputs, inputs)
        return outputs
