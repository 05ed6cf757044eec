"""The `phrasevec-train` command."""

import sys

from phrasevec.commands import run

_TEACHER_MODULES = ("codespell_lib", "sentence_transformers", "torch", "wordfreq")


def main() -> None:
    try:
        from training.cli import app

        run(app)
    except ModuleNotFoundError as error:
        extra = "teacher" if error.name in _TEACHER_MODULES else "train"
        sys.exit(f"error: training needs {error.name}; install phrasevec with its `{extra}` extra")


if __name__ == "__main__":
    main()
