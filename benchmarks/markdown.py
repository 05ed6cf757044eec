"""Tables, printed as the docs hold them."""

from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], title: str = "") -> None:
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    print(*([f"### {title}\n"] if title else []), *lines, sep="\n", end="\n\n", flush=True)
