"""A real Prometheus, with the shipped configuration, scrapes a real server."""

import re
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.programs import require

SHIPPED = Path(__file__).parents[2] / "deploy" / "prometheus"


@pytest.fixture
def prometheus(server, tmp_path):
    program = require("prometheus")
    shutil.copy(SHIPPED / "alerts.yml", tmp_path)
    shipped = (SHIPPED / "prometheus.yml").read_text()
    config = shipped.replace("phrasevec:8000", server.url.removeprefix("http://")).replace("15s", "1s")
    (tmp_path / "prometheus.yml").write_text(config)
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    flags = ["--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address={address}"]
    with (
        subprocess.Popen([program, *flags], cwd=tmp_path) as process,
        httpx.Client(base_url=f"http://{address}/api/v1", trust_env=False) as client,
    ):
        yield client
        process.kill()


def series(prometheus, query):
    return prometheus.get("/query", params={"query": query}).raise_for_status().json()["data"]["result"]


def test_every_metric_that_an_alert_reads_is_scraped(server, prometheus):
    model = server.post("/compose", phrases=["red apple"])["model"]
    deadline, scraped = time.monotonic() + 60, []
    while not scraped:
        assert time.monotonic() < deadline, "Prometheus never scraped the service"
        time.sleep(0.2)
        with suppress(httpx.HTTPError):
            scraped = series(prometheus, 'up{job="phrasevec"} == 1')

    (group,) = prometheus.get("/rules").json()["data"]["groups"]
    read = set(re.findall(r"\b(?:phrasevec|process)_\w+", " ".join(rule["query"] for rule in group["rules"])))
    assert "phrasevec_requests_total" in read
    assert [metric for metric in read if not series(prometheus, metric)] == []
    assert series(prometheus, 'phrasevec_requests_total{route="/compose", status="200"} > 0')
    assert [found["metric"]["model"] for found in series(prometheus, "phrasevec_model_info")] == [model]
