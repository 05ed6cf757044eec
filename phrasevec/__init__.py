"""Phrase embeddings, composed from word vectors.

    model = phrasevec.load()
    model.similarity("vast amount", ["large quantity", "tax credit"])

The names in `__all__` are stable. The modules below this package are internal.
"""

import os

# onnxruntime reads this once, on import.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from phrasevec.errors import InputError, ModelError
from phrasevec.explain import ExplainedToken
from phrasevec.interface import Model, Neighbor, load

__all__ = ["ExplainedToken", "InputError", "Model", "ModelError", "Neighbor", "load"]
