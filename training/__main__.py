"""The `phrasevec-train` command."""

import sys


def main() -> None:
    try:
        from training.cli import app
    except ModuleNotFoundError as error:
        sys.exit(f"error: training needs {error.name}; install phrasevec with its `train` extra")
    from service.cli.running import run

    run(app)


if __name__ == "__main__":
    main()
