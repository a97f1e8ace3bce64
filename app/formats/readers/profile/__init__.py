"""From a table to a profile: its columns, coordinates, scale and probes."""
