"""Records and undoes the visiting reader's feedback, for pages and for the API."""

import re

from recommender.errors import TrendweaveError
from recommender.ranking.readers import in_force
from recommender.records import Action, Feedback
from recommender.sources.fields import read_feedback
from recommender.times import iso
from recommender.web.visit import visit

# Each of these is looked for in every article.
MOST_IN_FORCE: dict[Action, int] = {"interest": 200, "mute": 200}


def give(action: Action, target: str, until: str | None = None) -> Feedback:
    store, account, now = visit.store, visit.account, visit.now
    try:
        given = read_feedback(user=account.user, at=iso(now), action=action, target=target, until=until)
    except ValueError as fault:
        raise TrendweaveError(f"Nothing was changed: {str(fault).removeprefix('target ')}.") from None
    with store.writing():
        if not store.accounts.numbered(account.number):
            raise TrendweaveError("This account has been deleted.")
        if action in MOST_IN_FORCE and len(_targets(action) - {given.target_key}) >= MOST_IN_FORCE[action]:
            raise TrendweaveError(f"A reader can have {MOST_IN_FORCE[action]} {action}s. Remove one first.")
        if action == "interest":
            _restore(given.target)
        store.feedback.give(given)
    visit.forget_reader()
    return given


def separately(typed: str) -> list[str]:
    """Several interests may be typed at once."""
    return [part for part in re.split("[,;\n]", typed) if part.strip()]


def undo(action: Action, target: str) -> bool:
    """Whether there was anything to undo."""
    undone = visit.store.feedback.undo([visit.account.key], action, target, visit.now + 1)
    if undone and action == "interest":
        _restore(target)
    visit.forget_reader()
    return undone


def _restore(interest: str) -> None:
    undo("weaken", interest)
    undo("drop", interest)


def _targets(action: Action) -> set[int]:
    key, at = visit.account.key, visit.now + 1
    return set(in_force(visit.store.feedback.of([key], at, opens_since=at).get(key, ()), at).get(action, ()))
