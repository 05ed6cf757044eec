"""The `phrasevec-train` command."""

import sys

from phrasevec.commands import run


def main() -> None:
    try:
        from training.cli import app

        run(app)
    except ModuleNotFoundError as error:
        sys.exit(f"error: training needs {error.name}; install phrasevec with its `train` extra")


if __name__ == "__main__":
    main()
