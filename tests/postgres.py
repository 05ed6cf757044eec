"""A throwaway PostgreSQL server and pooler, from the programs on PATH."""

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
from psycopg.conninfo import conninfo_to_dict

from tests.programs import require

GUARDED_USER = "guarded"  # the one user who needs a password


class PostgresServer:
    def __init__(self, folder, settings):
        self._programs = Path(require("initdb")).resolve().parent
        self._folder = folder
        self._settings = {"listen_addresses": "127.0.0.1", "unix_socket_directories": ""} | settings
        self._names = count(1)
        self._user = _unprivileged(folder)
        self.port = _free_port()
        options = "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C", "--no-sync"
        assert self._launch("initdb", *options).wait() == 0, self.log()
        rules = folder / "data" / "pg_hba.conf"
        rules.write_text(f"host all {GUARDED_USER} 127.0.0.1/32 scram-sha-256\n{rules.read_text()}")

    def start(self):
        flags = [f"--{name}={value}" for name, value in self._settings.items()]
        self.process = self._launch("postgres", f"--port={self.port}", *flags)
        _wait_until_up(self.url(), self.process, self.log)

    def stop(self):
        """As in a crash: the next start recovers from the write-ahead log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def url(self, database="postgres"):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{database}"

    def new_database(self, options=""):
        self.run(f"CREATE DATABASE {(name := f'test_{next(self._names)}')} {options}")
        return self.url(name)

    def run(self, statement, url=None):
        with psycopg.connect(url or self.url(), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def graphs(self, url):
        """The names of the HNSW indexes."""
        statement = "SELECT relname FROM pg_class JOIN pg_am ON pg_am.oid = relam WHERE amname = 'hnsw'"
        return {name for (name,) in self.run(statement, url)}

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


@contextmanager
def running_pgbouncer(url):
    """The address of this database behind transaction pooling, where all clients take turns at one connection."""
    target, port = conninfo_to_dict(url), _free_port()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        user = _unprivileged(folder)
        (folder / "pgbouncer.ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={target['port']} user=postgres\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = any\npool_mode = transaction\ndefault_pool_size = 1\n"
        )
        pooled = url.replace(f":{target['port']}/", f":{port}/")
        with (folder / "log").open("w") as log:
            process = subprocess.Popen([require("pgbouncer"), "pgbouncer.ini"], cwd=folder, stderr=log, **user)
        try:
            _wait_until_up(pooled, process, (folder / "log").read_text)
            yield pooled
        finally:
            process.kill()
            process.wait()


def _unprivileged(folder):
    """Arguments for Popen. Neither program will run as root."""
    if os.geteuid():
        return {}
    shutil.chown(folder, "nobody")
    return {"user": "nobody", "group": folder.stat().st_uid, "extra_groups": []}


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as unused:
        return unused.getsockname()[1]


def _wait_until_up(url, process, log):
    deadline = time.monotonic() + 60
    while True:
        try:
            return psycopg.connect(url).close()
        except psycopg.OperationalError:
            assert process.poll() is None, log()
            assert time.monotonic() < deadline, log()
            time.sleep(0.05)
