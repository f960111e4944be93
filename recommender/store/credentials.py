"""Sessions, API and feed tokens, and invitations. Only their hashes are stored."""

import secrets
from hashlib import sha256
from typing import Any

from recommender.accounts import Account, Credential, CredentialKind
from recommender.store.database import Database, among, as_list
from recommender.store.tables import RecordTable
from recommender.times import DAY

LIFETIMES: dict[CredentialKind, int] = {"session": 90 * DAY, "invitation": 7 * DAY, "administrator-invitation": 7 * DAY}
INVITATIONS: tuple[CredentialKind, ...] = ("invitation", "administrator-invitation")
LONGEST_LABEL = 60
_FIRST_RUN = "First run"


class Credentials:
    def __init__(self, database: Database) -> None:
        self._database, self._table = database, RecordTable(database, "credentials", Credential)

    def issue(self, kind: CredentialKind, account: Account | None, now: int, label: str = "") -> str:
        """Gives the token, this once. An invitation's account is the one that invited, if any."""
        token, expiry = secrets.token_urlsafe(32), now + LIFETIMES[kind] if kind in LIFETIMES else None
        with self._database.writing():
            self._database.execute("delete from credentials where expires_at <= ?", [now])
            self._database.execute(
                "insert into credentials values (null, ?, ?, ?, ?, ?, ?)",
                [kind, account and account.number, label[:LONGEST_LABEL], now, expiry, _hashed(token)],
            )
        return token

    def reissue(self, kind: CredentialKind, account: Account, now: int) -> str:
        """The account's earlier one of that kind ends."""
        with self._database.writing():
            self._database.execute("delete from credentials where account = ? and kind = ?", [account.number, kind])
            return self.issue(kind, account, now)

    def issue_first_run(self, now: int) -> str:
        """The invitation for the first administrator. Only the newest works."""
        with self._database.writing():
            self.revoke_first_run()
            return self.issue("administrator-invitation", None, now, _FIRST_RUN)

    def revoke_first_run(self) -> None:
        with self._database.writing():
            self._database.execute("delete from credentials where account is null and label = ?", [_FIRST_RUN])

    def find(self, token: str, now: int, *kinds: CredentialKind) -> Credential | None:
        usable = "hash = ? and not exists (select * from accounts where number = account and is_disabled)"
        return next(iter(self._where(usable, _hashed(token), now, kinds)), None)

    def all(self, now: int, *kinds: CredentialKind) -> list[Credential]:
        return self._where("?", True, now, kinds)

    def of(self, account: Account, now: int, *kinds: CredentialKind) -> list[Credential]:
        return self._where("account = ?", account.number, now, kinds)

    def revoke(self, credential: Credential) -> None:
        with self._database.writing():
            self._database.execute("delete from credentials where number = ?", [credential.number])

    def revoke_own(self, account: Account, number: int, now: int, *kinds: CredentialKind) -> bool:
        """Whether the account had one with that number."""
        own = [credential for credential in self.of(account, now, *kinds) if credential.number == number]
        for credential in own:
            self.revoke(credential)
        return bool(own)

    def _where(self, condition: str, value: Any, now: int, kinds: tuple[CredentialKind, ...]) -> list[Credential]:
        clauses = f"where {condition} and (expires_at is null or expires_at > ?) and kind {among()} order by number"
        return self._table.select(clauses, value, now, as_list(kinds))


def _hashed(token: str) -> bytes:
    """A token has 256 random bits, so a fast hash is enough."""
    return sha256(token.encode(errors="replace")).digest()
