"""The queue, the worker and callbacks."""
