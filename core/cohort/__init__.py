"""What several samples have in common."""
