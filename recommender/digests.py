"""64-bit digests: keys that are the same on every host, and in any order of arrival."""

from hashlib import blake2b


def digest(*parts: str) -> int:
    """Signed, so that SQLite and NumPy hold it as a plain integer."""
    return int.from_bytes(blake2b("\0".join(parts).encode(), digest_size=8).digest(), signed=True)


def content_name(content: bytes | bytearray | memoryview) -> str:
    """A name for a file or a Redis key."""
    return blake2b(content, digest_size=16).hexdigest()
