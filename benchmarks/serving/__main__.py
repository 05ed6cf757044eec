"""Time phrasevec and its peers in one run: `python -m benchmarks.serving --corpus PATH`. Needs Linux and wrk."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from platformdirs import user_cache_path
from threadpoolctl import threadpool_limits

from benchmarks.serving import in_process, names, pressure, quality, throughput
from benchmarks.serving.peers import distil_model2vec
from benchmarks.serving.phrases import messy, real_phrases
from benchmarks.serving.servers import CLIENT_CORE, Server, serving
from benchmarks.serving.worst import worst_requests
from phrasevec.embedder import Embedder
from training.matching.lists import read_phrases


class Part(StrEnum):
    COMPOSE = "compose"
    SEARCH = "search"
    CORES = "cores"
    PRESSURE = "pressure"
    WORST = "worst"
    SOAK = "soak"


def main(
    corpus: Annotated[Path, typer.Option(help="English text to cut the phrases from.")],
    only: Annotated[list[Part] | None, typer.Option(help="Run just these parts.")] = None,
    companies: Annotated[Path | None, typer.Option(help="Also time these names, one a line.")] = None,
    model2vec: Annotated[str | None, typer.Option(help="A model2vec model. Left out, one is distilled.")] = None,
    benchmarks: Annotated[Path | None, typer.Option(help="Also score each server on the public benchmarks.")] = None,
    chart: Annotated[Path, typer.Option(help="Where to draw those scores against speed.")] = Path("speed.png"),
    seconds: int = 2,
    rounds: int = 5,
    soak_minutes: int = 10,
) -> None:
    parts, phrases = only or list(Part), real_phrases(corpus, 400_000)
    os.sched_setaffinity(0, [CLIENT_CORE])
    if Part.COMPOSE in parts:
        with _rivals(model2vec or _distilled()) as servers:
            show(
                rates := throughput.measure(
                    servers, phrases, messy(phrases, Embedder.load().vocabulary), seconds, rounds
                )
            )
            if benchmarks:
                del servers["no work"]
                scores = {name: quality.phrase_score(server, benchmarks) for name, server in servers.items()}
                show({"phrase score": scores})
                quality.draw_chart(scores, next(iter(rates.values())), chart)
    for part, run in ((Part.SEARCH, in_process.search), (Part.CORES, in_process.cores)):
        if part in parts:
            with threadpool_limits(1):
                show(run(Embedder.load(), phrases))
    if companies:
        show(names.measure(read_phrases(companies), phrases, rounds))
    if Part.PRESSURE in parts:
        show(pressure.start_up())
        with serving() as server:
            show(pressure.openai_burst(server, phrases))
            for clients in (64, 256):
                show(pressure.overload(server, phrases, clients))
            show(pressure.stalls(server, phrases))
        show(pressure.shutdown(phrases))
    if Part.WORST in parts:
        show(worst_requests(phrases))
    if Part.SOAK in parts:
        with serving() as server:
            show(pressure.soak(server, phrases, soak_minutes))


def _distilled() -> str:
    folder = user_cache_path("phrasevec") / "model2vec"
    if not folder.exists():
        distil_model2vec(folder)
    return str(folder)


@contextmanager
def _rivals(model2vec: str) -> Iterator[dict[str, Server]]:
    peer = ("-m", "benchmarks.serving.peers", "{port}")
    with (
        serving() as ours,
        serving([*peer, "model2vec", model2vec]) as averaging,
        serving([*peer, "MiniLM"]) as transformer,
        serving([*peer, "no work"]) as idle,
    ):
        adding = replace(ours, composer="add")
        yield {
            "phrasevec": ours,
            "phrasevec, add": adding,
            "model2vec": averaging,
            "MiniLM": transformer,
            "no work": idle,
        }


def show(figures: pressure.Figures) -> None:
    for title, row in figures.items():
        print(title, *(f"  {name:<40}{value:>12,}" for name, value in row.items()), sep="\n", flush=True)


if __name__ == "__main__":
    typer.run(main)
