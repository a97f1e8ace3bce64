import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data files, which belong to their authors and are not part of this project."""
    folder = os.environ.get("SEGFOLD_TEST_DATA")
    if not folder:
        # A run that skipped these would pass with a missed deletion.
        (pytest.fail if os.environ.get("CI") else pytest.skip)("set SEGFOLD_TEST_DATA to the folder of real data files")
    if not Path(folder).is_dir():
        pytest.fail(f"SEGFOLD_TEST_DATA is {folder}, which is not a folder")
    return Path(folder)
