"""/compose under wrk, for us and for each peer."""

import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import orjson

from benchmarks.serving.servers import CLIENT_CORE, Server, ask

_SCRIPT = Path(__file__).with_name("wrk.lua")


class Load(NamedTuple):
    phrases: int  # in each request
    connections: int
    encoding: str = "base64"
    messy: bool = False


LOADS = {
    "256 a request, base64 (phrases/s)": Load(256, 4),
    "256 a request, floats (phrases/s)": Load(256, 4, "float"),
    "256 a request, base64, messy text (phrases/s)": Load(256, 4, messy=True),
    "1 a request, 32 connections (phrases/s)": Load(1, 32),
    "1 a request, 1 connection (median microseconds)": Load(1, 1),
}


def bodies(phrases: Sequence[str], size: int, encoding: str = "base64", composer: str | None = None) -> list[bytes]:
    options = {"encoding": encoding} | ({"composer": composer} if composer else {})
    starts = range(0, len(phrases) - size + 1, size)
    return [orjson.dumps({"phrases": phrases[start : start + size], **options}) for start in starts]


def run_wrk(server: Server, requests: Sequence[bytes], connections: int, seconds: int) -> dict[str, float]:
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(b"\n".join(requests))
        options = ["-t1", f"-c{connections}", f"-d{seconds}", "--timeout=30", "-s", str(_SCRIPT)]
        command = ["taskset", "-c", str(CLIENT_CORE), "wrk", *options, f"http://127.0.0.1:{server.port}/compose"]
        printed = subprocess.run([*command, file.name], capture_output=True, check=True).stdout
    outcome: dict[str, float] = orjson.loads(printed.splitlines()[-1])
    if outcome["failed"]:
        raise SystemExit(f"{outcome['failed']} requests failed under wrk")
    return outcome


def measure(
    servers: dict[str, Server], phrases: Sequence[str], messy_phrases: Sequence[str], seconds: int, rounds: int
) -> dict[str, dict[str, float]]:
    """The servers take turns, so that a slow spell of the machine falls on all of them."""
    figures: dict[str, dict[str, float]] = {}
    for title, load in LOADS.items():
        samples: dict[str, list[float]] = {name: [] for name in servers}
        for turn in range(rounds):
            sent = (messy_phrases if load.messy else phrases)[turn::rounds][: 40_000 * load.phrases]
            for name, server in servers.items():
                requests = bodies(sent, load.phrases, load.encoding, server.composer)
                outcome = run_wrk(server, requests, load.connections, seconds)
                ask(server.connect(), "/compose", requests[-1])  # waits out what wrk left in the queue
                rate = load.phrases * outcome["requests"] / outcome["seconds"]
                samples[name].append(outcome["median"] * 1e6 if load.connections == 1 else rate)
        figures[title] = {name: round(median(values)) for name, values in samples.items()}
    return figures
