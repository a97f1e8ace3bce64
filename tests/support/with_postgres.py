"""`python -m tests.support.with_postgres make test` runs the tests with a PostgreSQL server of their own."""

import os
import subprocess
import sys

from tests.support.postgres import Cluster

if __name__ == "__main__":
    with Cluster() as cluster:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"SEGFOLD_TEST_POSTGRES_URL": cluster.url}))
