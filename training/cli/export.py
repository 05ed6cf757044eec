"""phrasevec-train export"""

from pathlib import Path
from typing import Annotated

from typer import Option

from training.cli.options import ModelFolder


def export(
    out: Annotated[Path, Option(help="The file to write: binary if it ends in .bin, and text otherwise.")],
    model: ModelFolder = None,
) -> None:
    """Write a model's word vectors in word2vec's format, commonest first."""
    from phrasevec.model.folder import default_folder, read_model
    from training.words.word2vec import write_word2vec

    write_word2vec(read_model(model or default_folder()).vocabulary, out)
