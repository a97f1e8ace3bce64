"""Bytes to profiles and columns of values."""
