"""Readers' accounts."""

from collections.abc import Collection
from typing import Any

from recommender.accounts import Account, checked_name, feedback_name
from recommender.errors import TrendweaveError
from recommender.records import user_key
from recommender.store.credentials import Credentials
from recommender.store.database import Database, among, as_list


class Accounts:
    def __init__(self, database: Database, credentials: Credentials) -> None:
        self._database, self._credentials = database, credentials

    def add(self, name: str, password_hash: str | None, now: int, is_administrator: bool = False) -> Account:
        """With no password, nobody can sign in to it."""
        name = checked_name(name)
        with self._database.writing():
            if self.named(name):
                raise TrendweaveError(f"The name {name} is taken.")
            added = self._database.execute(
                "insert into accounts (key, name, is_administrator, created_at, password) values (?, ?, ?, ?, ?)",
                [user_key(feedback_name(name)), name, is_administrator, now, password_hash],
            )
            if is_administrator:
                self._credentials.revoke_first_run()
        return Account(added.lastrowid or 0, name, is_administrator, now)

    def all(self) -> list[Account]:
        return self._where("true")

    def has_administrator(self) -> bool:
        return bool(self._database.value("select exists (select * from accounts where is_administrator)"))

    def named(self, name: str) -> Account | None:
        return next(iter(self._where("key = ?", user_key(feedback_name(name)))), None)

    def numbered(self, number: int | None) -> Account | None:
        return next(iter(self._where("number = ?", number)), None)

    def by_key(self, keys: Collection[int]) -> dict[int, Account]:
        return {account.key: account for account in self._where(f"key {among()}", as_list(keys))}

    def password_hash(self, account: Account) -> str | None:
        return self._database.value("select (select password from accounts where number = ?)", [account.number])

    def set_password(self, account: Account, password_hash: str) -> None:
        """Whoever knew the old one may have a session or a token, so all of those end."""
        with self._database.writing():
            self._set(account, "password", password_hash)
            self._database.execute("delete from credentials where account = ?", [account.number])

    def set_dial(self, account: Account, d: float | None) -> None:
        self._set(account, "d", d)

    def set_author(self, account: Account, author: str | None) -> None:
        with self._database.writing():
            self._set(account, "author", author)
            self._database.note_change()

    def remove(self, account: Account) -> None:
        """With all that is stored of it."""
        with self._database.writing():
            others = [other for other in self.all() if other.number != account.number]
            if account.is_administrator and others and not any(other.is_administrator for other in others):
                raise TrendweaveError(f"{account.name} is the only administrator. Invite another one first.")
            for deleting in (
                "rechecks where source in (select number from sources where owner = :number)",
                "sources where owner = :number",
                "feedback where user = :key",
                *(f"{table} where account = :number" for table in ("credentials", "own_posts", "showings", "uploads")),
                "accounts where number = :number",
            ):
                self._database.execute(f"delete from {deleting}", {"number": account.number, "key": account.key})
            self._database.note_erasure()
        self._database.empty_log()

    def _set(self, account: Account, column: str, value: Any) -> None:
        with self._database.writing():
            self._database.execute(f"update accounts set {column} = ? where number = ?", [value, account.number])

    def _where(self, condition: str, *parameters: Any) -> list[Account]:
        selecting = f"select {', '.join(Account.__struct_fields__)} from accounts where {condition} order by number"
        rows = self._database.execute(selecting, parameters)
        return [Account(number, name, bool(rights), *rest) for number, name, rights, *rest in rows]
