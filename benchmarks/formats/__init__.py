"""The speed of each reader and writer."""
