"""A throwaway PostgreSQL server, from the programs on PATH."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import psycopg
import pytest

from tests.programs import require


class PostgresServer:
    def __init__(self, folder, settings):
        self._programs = Path(require("initdb")).resolve().parent
        self._folder = folder
        self._settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": ""} | settings
        self._names = count(1)
        self._user = {}
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(folder, "nobody")
            self._user = {"user": "nobody", "group": folder.stat().st_uid, "extra_groups": []}
        with socket.create_server(("127.0.0.1", 0)) as unused:
            self.port = unused.getsockname()[1]
        options = "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C", "--no-sync"
        assert self._launch("initdb", *options).wait() == 0, self.log()

    def start(self):
        flags = [f"--{name}={value}" for name, value in self._settings.items()]
        self.process = self._launch("postgres", f"--port={self.port}", *flags)
        deadline = time.monotonic() + 60
        while True:
            try:
                return self.run("SELECT 1")
            except psycopg.OperationalError:
                assert self.process.poll() is None, self.log()
                assert time.monotonic() < deadline, self.log()
                time.sleep(0.05)

    def stop(self):
        """As in a crash: the next start recovers from the write-ahead log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        self.run(f"CREATE DATABASE {(name := f'test_{next(self._names)}')}")
        return self.url(name)

    def run(self, statement, url=None):
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def log(self):
        return (self._folder / "log").read_text()

    def _launch(self, program, *flags):
        command = [self._programs / program, "-D", self._folder / "data", *flags]
        with (self._folder / "log").open("a") as log:
            return subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log, **self._user)


@contextmanager
def running_postgres(**settings):
    """Without PostgreSQL or pgvector a test is skipped, except in CI, which must run them all."""
    with tempfile.TemporaryDirectory() as folder:
        server = PostgresServer(Path(folder), settings)
        server.start()
        try:
            if not server.run("SELECT name FROM pg_available_extensions WHERE name = 'vector'"):
                (pytest.fail if os.environ.get("CI") else pytest.skip)("the PostgreSQL on PATH has no pgvector")
            yield server
        finally:
            server.stop()
