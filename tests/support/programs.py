"""Other people's programs, which some tests need."""

import os
import shutil

import pytest


def required_program(name):
    """Its path. Without it a test skips, but in CI it fails."""
    path = shutil.which(name) or shutil.which(name, path="/usr/sbin")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"there is no {name} on PATH")
    return path
