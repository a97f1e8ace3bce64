"""The SHA-256 of an input, computed beside its parsing."""

import hashlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

_WORTH_A_THREAD = 2 * 10**6


def start_digest(content: bytes) -> Callable[[], str]:
    """Call the result for the digest. Hashing takes half as long as parsing, and releases the GIL."""
    if len(content) < _WORTH_A_THREAD:
        return hashlib.sha256(content).hexdigest
    pool = ThreadPoolExecutor(1)
    digest = pool.submit(hashlib.sha256, content)
    pool.shutdown(wait=False)
    return lambda: digest.result().hexdigest()
