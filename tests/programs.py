"""Programs that some tests need and pip does not install."""

import os
import shutil

import pytest


def require(name):
    """The program's path. Without it a test is skipped, except in CI, which must run them all."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")
    return path
