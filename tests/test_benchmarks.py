"""The benchmarks are too slow to run here, but a name that they use must not vanish unnoticed."""

import importlib
import pkgutil

import pytest

import benchmarks

NAMES = [module.name for module in pkgutil.walk_packages(benchmarks.__path__, "benchmarks.")]


@pytest.mark.parametrize("name", [name for name in NAMES if not name.endswith("__main__")])
def test_each_benchmark_imports(name):
    assert importlib.import_module(name).__doc__
