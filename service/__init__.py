"""Serving phrase vectors. The modules are internal: HTTP, the commands and the stored formats are the interface."""

import os

# onnxruntime reads this once, on import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
