"""What a user waits for: whole commands, whole requests and the page."""
