"""Readers and writers: bytes to arrays, and results to bytes."""
