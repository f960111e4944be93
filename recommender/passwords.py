"""Passwords are kept only as scrypt hashes."""

import secrets
from functools import cache
from unicodedata import normalize

from werkzeug.security import check_password_hash, generate_password_hash

from recommender.errors import TrendweaveError

SHORTEST, LONGEST = 10, 200
_METHOD = "scrypt:32768:8:3"  # one of OWASP's settings: 32 MiB


def hashed(password: str) -> str:
    if not SHORTEST <= len(password) <= LONGEST:
        raise TrendweaveError(f"A password has from {SHORTEST} to {LONGEST} characters.")
    return generate_password_hash(normalize("NFKC", password), _METHOD)


def matches(password: str, stored: str | None) -> bool:
    """It takes as long with no hash, so that the time does not tell which names exist."""
    return check_password_hash(stored or _decoy(), normalize("NFKC", password))


@cache
def _decoy() -> str:
    return hashed(secrets.token_urlsafe())
