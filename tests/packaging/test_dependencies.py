"""Every package that is imported is declared, and none is there only because another needs it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[2]
DECLARED = tomllib.loads((PROJECT / "pyproject.toml").read_text())["project"]
TO_RUN = DECLARED["dependencies"]
TO_TEST = TO_RUN + DECLARED["optional-dependencies"]["test"]
# These run in an environment of their own.
PEERS = PROJECT / "benchmarks/peers"


def distribution(requirement):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0].lower())


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.parametrize(
    ("folders", "requirements", "ours"),
    [
        (["core", "app", "migrations"], TO_RUN, {"segfold"}),
        (["tests", "benchmarks"], TO_TEST, {"segfold", "tests", "benchmarks"}),
    ],
    ids=["product", "tests"],
)
def test_what_is_imported_is_declared(folders, requirements, ours):
    declared = set(map(distribution, requirements))
    provided = {name for name, owners in packages_distributions().items() if declared & set(map(distribution, owners))}
    files = [path for folder in folders for path in (PROJECT / folder).rglob("*.py") if path.parent != PEERS]
    imported = {name for path in files for name in imported_by(path)}
    assert imported - provided - ours - sys.stdlib_module_names == set()
