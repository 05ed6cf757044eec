"""The `phrasevec` command."""

from service.cli.running import new_app, run
from service.cli.serve import serve

app = new_app("Phrase embeddings, composed from word vectors.")
app.command()(serve)


def main() -> None:
    run(app)
