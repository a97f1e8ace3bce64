"""Results to bytes. The same result always gives the same bytes."""
