"""`feedback`."""

import click

from recommender.cli import options
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import print_json, print_table, say, warn
from recommender.errors import TrendweaveError
from recommender.ranking.readers import feedback_time, keys_of
from recommender.records import ACTIONS, ARTICLE_ACTIONS, Action, exported, user_key
from recommender.snapshots import Snapshot
from recommender.times import HOUR, Moment, iso


@click.command()
@click.argument("user")
@click.argument("action", required=False, type=click.Choice(ACTIONS), metavar="[ACTION]")
@click.argument("targets", nargs=-1)
@click.option("--for", "hours", metavar="LENGTH", callback=options.hours, help="Only for so long, such as 7d.")
@click.option("--undo", is_flag=True, help="Take it back.")
@options.at
@options.as_json
@pass_installation
def feedback(
    installation: Installation,
    user: str,
    action: Action | None,
    targets: tuple[str, ...],
    hours: float | None,
    undo: bool,
    moment: Moment,
    as_json: bool,
) -> None:
    """Record what USER did or wants or, with no ACTION, list it. USER needs no posts.

    \b
    open, save, more, less URL...   an article
    interest, weaken, drop WORDS... a subject or name; quote one of several words
    mute WORDS...
    follow-source SOURCE...         such as example.com
    mute-source SOURCE...
    follow ACCOUNT...
    """
    user = installation.feedback_name(user)
    snapshot = installation.snapshot(moment, installation.settings())
    if action is None and not (undo or hours):
        _list(installation, snapshot, user, moment, as_json)
    elif action is None or not targets:
        raise click.UsageError(f"{action} needs a target." if action else "Name an action and its target.")
    elif undo:
        for target in targets:
            if not installation.store.feedback.undo(
                keys_of(snapshot, user_key(user)), action, target, feedback_time(snapshot, moment)
            ):
                raise TrendweaveError(f"{user} has no {action} for {target!r}.")
            say(f"Undone: {action} {target}")
    else:
        # Just before the moment, so that the page for that same moment shows the effect.
        _record(installation, snapshot, user, action, targets, feedback_time(snapshot, moment) - 1, hours)


def _list(installation: Installation, snapshot: Snapshot, user: str, moment: Moment, as_json: bool) -> None:
    (reader,) = installation.readers(snapshot, [user], moment)
    given = sorted((piece for pieces in reader.feedback.values() for piece in pieces.values()), key=lambda p: p.at)
    if not given:
        warn(f"{user} has no feedback that counts at {iso(snapshot.at)}.")
    elif as_json:
        print_json(map(exported, given))
    else:
        print_table(
            [
                {"at": iso(p.at), "action": p.action, "target": p.target, "until": iso(p.until) if p.until else ""}
                for p in given
            ]
        )


def _record(
    installation: Installation,
    snapshot: Snapshot,
    user: str,
    action: Action,
    targets: tuple[str, ...],
    at: int,
    hours: float | None,
) -> None:
    from recommender.sources.fields import read_feedback

    until = None if hours is None else iso(at + round(hours * HOUR))
    try:
        given = [read_feedback(user=user, at=iso(at), action=action, target=target, until=until) for target in targets]
    except ValueError as fault:
        raise TrendweaveError(f"Nothing was recorded: {fault}.") from None
    with installation.store.writing():
        for piece in given:
            installation.store.feedback.give(piece)
    for piece in given:
        say(f"Recorded: {action} {piece.target}" + (f", until {until}" if until else ""))
        if action in ARTICLE_ACTIONS and snapshot.catalogue.places([piece.target_key])[0] < 0:
            warn("No recent article has that address, so nothing is learned from it yet.")
        if action in ("follow-source", "mute-source") and not snapshot.recent.outlets.articles_from(piece.target):
            warn("No recent article is from that source. Give its name as `feed` shows it, or its host.")
        if action == "follow" and snapshot.users([piece.target])[0] < 0:
            warn(snapshot.no_such_user(piece.target))
