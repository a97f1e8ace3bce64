"""`python -m segfold.app.cli` is `segfold`."""

from segfold.app.cli import main

main()
