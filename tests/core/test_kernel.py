"""The cache of compiled code."""

import shutil
import subprocess
import sys
from pathlib import Path

import segfold.core

CALLER = """
from segfold.core.callee import answer
from segfold.core.kernel import kernel

@kernel
def ask():
    return answer()
"""
CALLEE = """
from segfold.core.kernel import subroutine

@subroutine
def answer():
    return {}
"""
ASK = "from segfold.core.caller import ask; print(ask(), 'cached' if ask.stats.cache_hits else 'compiled')"


def test_a_kernel_is_cached_until_a_subroutine_in_another_file_changes(tmp_path):
    core = tmp_path / "segfold/core"
    shutil.copytree(Path(segfold.core.__file__).parent, core, ignore=shutil.ignore_patterns("__pycache__"))
    (core.parent / "__init__.py").touch()
    (core / "caller.py").write_text(CALLER)

    def ask(answer):
        (core / "callee.py").write_text(CALLEE.format(answer))
        return subprocess.check_output([sys.executable, "-B", "-c", ASK], cwd=tmp_path, text=True).strip()

    assert [ask(1), ask(1), ask(2)] == ["1 compiled", "1 cached", "2 compiled"]
