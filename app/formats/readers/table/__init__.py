"""From bytes to a table: its container, its layout, its rows and its cells."""
