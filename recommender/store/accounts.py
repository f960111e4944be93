"""Readers' accounts."""

from collections.abc import Collection
from typing import Any

from recommender.accounts import Account, checked_name, feedback_name
from recommender.errors import TrendweaveError
from recommender.records import user_key
from recommender.store.credentials import Credentials
from recommender.store.database import Database, among, as_list
from recommender.store.tables import RecordTable


class Accounts:
    def __init__(self, database: Database, credentials: Credentials) -> None:
        self._database, self._credentials = database, credentials
        self._table = RecordTable(database, "accounts", Account)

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
        return bool(
            self._database.value("select exists (select * from accounts where is_administrator and not is_disabled)")
        )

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

    def set_disabled(self, account: Account, disabled: bool) -> None:
        """Its sessions end. Its tokens and invitations work again once it is enabled."""
        with self._database.writing():
            if disabled:
                self._keep_an_administrator(account)
                self._database.execute(
                    "delete from credentials where account = ? and kind = 'session'", [account.number]
                )
            self._set(account, "is_disabled", disabled)

    def remove(self, account: Account) -> None:
        """With all that is stored of it."""
        with self._database.writing():
            self._keep_an_administrator(account)
            for table in ("setting_changes", "experiments", "rulings", "jobs"):
                renaming = f"update {table} set author = 'a deleted account' where author = ?"
                self._database.execute(renaming, [account.name])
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

    def _keep_an_administrator(self, leaving: Account) -> None:
        others = [other for other in self.all() if other.number != leaving.number]
        if leaving.is_administrator and others and not any(o.is_administrator and not o.is_disabled for o in others):
            raise TrendweaveError(f"{leaving.name} is the only administrator. Invite another one first.")

    def _set(self, account: Account, column: str, value: Any) -> None:
        self._table.update("number = ?", account.number, **{column: value})

    def _where(self, condition: str, *parameters: Any) -> list[Account]:
        return self._table.select(f"where {condition} order by number", *parameters)
