"""What a result is worth: its status, its resolution, and what it did not assess."""
