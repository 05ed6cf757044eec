"""Record a release, so that every later one is held to it: `python -m tests.released.record CHECKOUT`.

The checkout's own code writes everything, into a folder here that is named after its commit. Needs PostgreSQL on PATH.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from tests import treebank
from tests.building import build
from tests.postgres import running_postgres
from tests.released import cases
from tests.released.replaying import ask, golden_vectors, run_command
from tests.servers import running

HERE = Path(__file__).resolve().parent


def record(checkout):
    commit = subprocess.check_output(["git", "rev-parse", "--short", "HEAD"], cwd=checkout, text=True).strip()
    (out := HERE / commit).mkdir()
    os.chdir(checkout)
    os.environ["PYTHONPATH"] = str(checkout)
    model = out / "model"
    (out / "recipes").mkdir()
    for recipe in [*Path("training/recipes").glob("*.toml"), Path("models/default.toml")]:
        (out / "recipes" / recipe.name).write_bytes(recipe.read_bytes())
    with tempfile.TemporaryDirectory() as scratch:
        (corpus := Path(scratch, "toy.conllu")).write_text(treebank.conllu())
        build("--recipe", HERE / "recipe.toml", "--corpus", corpus, folder=Path(scratch)).check_returncode()
        Path(scratch, "model").rename(model)
        for name, text in cases.FILES.items():
            Path(scratch, name).write_text(text, encoding="utf-8")
        commands = [run_command(arguments, scratch, model) for arguments in cases.COMMANDS]

    with running(model=model, data_dir=out / "store") as server:
        groups = {"writes": cases.WRITES, "store_reads": cases.STORE_READS, "requests": cases.REQUESTS}
        exchanges = {name: [ask(server, *request) for request in group] for name, group in groups.items()}
        np.savez(out / "vectors.npz", **golden_vectors(server, cases.PHRASES))
        server.process.terminate()
        server.process.wait()
    for name in ("lock", "spare-room"):
        (out / "store" / name).unlink(missing_ok=True)
    with running() as server:
        default_model = server.client.get("/info").json()["model"]
        halves = {name: rows.astype(np.float16) for name, rows in golden_vectors(server, cases.PHRASES).items()}
        np.savez(out / "default-vectors.npz", **halves)
        record_lexicon(server, checkout / "models" / "default", out)

    with running_postgres() as postgres, running(model=model, database_url=(url := postgres.new_database())) as server:
        for request in cases.WRITES:
            ask(server, *request)
        subprocess.run(["pg_dump", "--no-owner", "--file", out / "postgres.sql", url], check=True)

    recording = {"default_model": default_model, "phrases": cases.PHRASES, "files": cases.FILES, "commands": commands}
    (out / "recording.json").write_text(json.dumps(recording | exchanges, indent=1) + "\n")


def record_lexicon(server, model, out):
    """Plain phrases, which a later default model must keep near their vectors. Those in `cases` are mostly odd."""
    phrases = [entry for entry in (model / "lexicon.txt").read_text("utf-8").splitlines() if " " in entry][::100]
    vectors = [result["vector"] for result in server.post("/compose", phrases=phrases)["results"]]
    np.savez_compressed(out / "default-lexicon.npz", phrases=phrases, vectors=np.array(vectors, np.float16))


if __name__ == "__main__":
    record(Path(sys.argv[1]).resolve())
