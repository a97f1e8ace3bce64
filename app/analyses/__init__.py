"""One module for each kind of job: its options, how it runs and what it returns."""
