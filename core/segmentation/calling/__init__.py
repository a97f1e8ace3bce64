"""From segments to levels, q-values and calls."""
