"""The worst requests that the limits allow, and those just past them, under a 1 GB memory cap."""

from collections.abc import Sequence
from typing import Any

import orjson

from benchmarks.serving.servers import ask, serving
from benchmarks.serving.throughput import bodies


def _requests(phrases: Sequence[str]) -> dict[str, tuple[str, Any]]:
    words = [word for phrase in phrases for word in phrase.split() if word.isalpha() and len(word) < 7]
    longest = [" ".join(words[start : start + 256]) for start in range(0, 512 * 256, 256)]
    unknown = [" ".join(f"q{start + i:05x}" for i in range(256)) for start in range(0, 512 * 256, 256)]
    chain = {"tokens": [{"text": "word", "head": i, "relation": "compound"} for i in range(256)]}
    return {
        "512 phrases of 256 words": ("/compose", {"phrases": longest}),
        "the same, every word unknown": ("/compose", {"phrases": unknown}),
        "512 trees 256 deep": ("/compose", {"phrases": [chain] * 512, "composer": "dependency"}),
        "8 phrases of 256 words, explained": ("/compose", {"phrases": longest[:8], "explain": True}),
        "a million combining marks": ("/compose", {"phrases": ["a" + "\u0301\u0316" * 2047] * 244}),
        "100 queries, k = 1,000": ("/nearest", {"queries": phrases[:100], "k": 1000}),
        "2,048 queries, 10,000 candidates": (
            "/nearest",
            {"queries": phrases[:2048], "candidates": phrases[-10_000:], "k": 48},
        ),
        "refused: 8 MB of nested arrays": ("/compose", b'{"phrases": [' + b"[[[[]]]]," * 900_000 + b"[]]}"),
        "refused: 2,049 phrases": ("/compose", {"phrases": phrases[:2049]}),
        "refused: 513 phrases of 256 words": ("/compose", {"phrases": [*longest, longest[0]]}),
        "refused: a 9 MB body": ("/compose", b" " * 9_000_000),
    }


def worst_requests(phrases: Sequence[str]) -> dict[str, dict[str, float]]:
    figures: dict[str, float] = {}
    with serving(memory_cap=10**9) as server:
        for name, (route, body) in _requests(phrases).items():
            status, seconds = ask(server.connect(), route, body if isinstance(body, bytes) else orjson.dumps(body))
            assert status in ((413, 422) if name.startswith("refused") else (200,)), (name, status)
            figures[name] = round(1000 * seconds)
        for size in (200, 2000):
            seconds = min(ask(server.connect(), "/compose", body)[1] for body in bodies(phrases[: 5 * size], size))
            figures[f"{size:,} phrases"] = round(1000 * seconds, 1)
        return {"worst requests (ms)": figures, "worst requests, memory": {"peak MB": server.megabytes("VmHWM")}}
