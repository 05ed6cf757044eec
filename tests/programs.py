"""Programs that some tests need and pip does not install."""

import os
import shutil
import subprocess

import pytest


def require(name):
    """The program's path. Without it a test is skipped, except in CI, which must run them all."""
    path = shutil.which(name)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not on PATH")
    return path


def isolated(*options):
    """The start of a command that runs in Linux namespaces of its own, as a container's does."""
    command = [require("unshare"), *options]
    if subprocess.run([*command, "true"], capture_output=True).returncode:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this system allows no namespaces")
    return command
