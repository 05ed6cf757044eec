"""Real server processes for the tests."""

import os
import re
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx
from prometheus_client.parser import text_string_to_metric_families

PHRASEVEC = [sys.executable, "-m", "service"]
SMALL_MODEL = Path(__file__).parent / "released" / "fdac677" / "model"  # it starts quickly, and knows few words


@dataclass
class Server:
    process: subprocess.Popen
    url: str
    client: httpx.Client
    log: Path

    def post(self, route, **body):
        """The reply to a request that must succeed."""
        reply = self.client.post(route, json=body)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def metric(self, name, **labels):
        families = text_string_to_metric_families(self.client.get("/metrics").text)
        samples = (sample for family in families for sample in family.samples if sample.name == f"phrasevec_{name}")
        return sum(sample.value for sample in samples if labels.items() <= sample.labels.items())


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def environment(**settings):
    """The caller's own PHRASEVEC_* variables stay out."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PHRASEVEC_")}
    return inherited | {f"PHRASEVEC_{name.upper()}": str(value) for name, value in settings.items()}


@contextmanager
def running(*flags, program=PHRASEVEC, **settings):
    """`phrasevec serve` on a free port. Keyword arguments become PHRASEVEC_* variables."""
    with tempfile.TemporaryDirectory() as scratch:
        log = Path(scratch, "log")
        env = environment(**{"port": 0, "drain_seconds": 0, "data_dir": Path(scratch, "data")} | settings)
        with log.open("w") as output:
            process = subprocess.Popen([*program, "serve", *map(str, flags)], env=env, stdout=output, stderr=output)
        try:
            url = _wait_for_address(process, log)
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield Server(process, url, client, log)
        finally:
            process.kill()
            process.wait()


def _wait_for_address(process, log):
    deadline = time.monotonic() + 180
    while not (found := re.search(r"Serving \S+ at http://\S+:(\d+)", log.read_text())):
        assert process.poll() is None, log.read_text()
        assert time.monotonic() < deadline, log.read_text()
        time.sleep(0.05)
    return f"http://127.0.0.1:{found[1]}"
