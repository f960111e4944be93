"""`readers`."""

import sys

import click

from recommender import times
from recommender.accounts import Account, checked_name
from recommender.cli import options
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import print_json, print_table, say, warn
from recommender.errors import TrendweaveError

_name = click.argument("name")
_administrator = click.option("--administrator", is_flag=True, help="With the rights of one.")


@click.group(invoke_without_command=True)
@options.as_json
@pass_installation
def readers(installation: Installation, as_json: bool) -> None:
    """List and manage the accounts of those who read on the web."""
    if click.get_current_context().invoked_subcommand:
        return
    rows = [
        {"name": one.name, "administrator": one.is_administrator, "author": one.author}
        | {"disabled": one.is_disabled, "created_at": times.iso(one.created_at)}
        for one in installation.store.accounts.all()
    ]
    if not rows:
        warn("There are no accounts. `trendweave serve` prints a link that creates the first.")
    elif as_json:
        print_json(rows)
    else:
        print_table(
            [
                row
                | {"author": row["author"] or ""}
                | {n: "yes" if row[n] else "" for n in ("administrator", "disabled")}
                for row in rows
            ]
        )


@readers.command()
@_administrator
@pass_installation
def invite(installation: Installation, administrator: bool) -> None:
    """Print a link with which one person can join, within a week."""
    store = installation.store
    if not (address := store.identity.address()):
        raise TrendweaveError("The site has no address yet. Run `trendweave serve` first.")
    token = store.credentials.issue("administrator-invitation" if administrator else "invitation", None, times.now())
    say(f"{address}join/{token}")


@readers.command()
@_name
@_administrator
@pass_installation
def add(installation: Installation, name: str, administrator: bool) -> None:
    """Create an account. It asks for the password, or reads it from a pipe."""
    store = installation.store
    account = store.accounts.add(checked_name(name), _new_password(), times.now(), administrator)
    say(f"{account.name} can sign in.")


@readers.command()
@_name
@pass_installation
def password(installation: Installation, name: str) -> None:
    """Set a new password, and end the account's sessions and tokens."""
    account = _account(installation, name)
    installation.store.accounts.set_password(account, _new_password())
    say(f"{account.name} has the new password, and is signed out everywhere.")


@readers.command()
@_name
@click.argument("author", required=False)
@pass_installation
def link(installation: Installation, name: str, author: str | None) -> None:
    """Count the community's posts by AUTHOR as this reader's or, with no AUTHOR, stop that."""
    account = _account(installation, name)
    if author:
        snapshot = installation.snapshot("now", installation.settings())
        installation.user(snapshot, author)
    installation.store.accounts.set_author(account, author)
    say(f"{account.name} reads as {author}." if author else f"{account.name} is linked to no author.")


@readers.command()
@_name
@pass_installation
def token(installation: Installation, name: str) -> None:
    """Print a new API token for that reader, who can see and revoke it."""
    say(installation.store.credentials.issue("api", _account(installation, name), times.now(), "From the command line"))


@readers.command()
@_name
@pass_installation
def disable(installation: Installation, name: str) -> None:
    """Lock an account, and keep its data."""
    installation.store.accounts.set_disabled(account := _account(installation, name), True)
    say(f"{account.name} can no longer sign in.")


@readers.command()
@_name
@pass_installation
def enable(installation: Installation, name: str) -> None:
    """Unlock an account."""
    installation.store.accounts.set_disabled(account := _account(installation, name), False)
    say(f"{account.name} can sign in.")


@readers.command()
@_name
@click.confirmation_option(prompt="Delete the account, with all its feedback and posts?")
@pass_installation
def remove(installation: Installation, name: str) -> None:
    """Delete an account and all its data."""
    installation.store.accounts.remove(account := _account(installation, name))
    say(f"Deleted {account.name}.")


def _account(installation: Installation, name: str) -> Account:
    if not (account := installation.store.accounts.named(name)):
        raise TrendweaveError(f"There is no account {name!r}; see `trendweave readers`.")
    return account


def _new_password() -> str:
    """Gives its hash. It is no option, because others can see a command line."""
    from recommender.passwords import hashed

    if sys.stdin.isatty():
        return hashed(click.prompt("New password", hide_input=True, confirmation_prompt=True, err=True))
    return hashed(sys.stdin.readline().rstrip("\r\n"))
