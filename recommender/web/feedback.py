"""Records and undoes the visiting reader's feedback, for pages and for the API."""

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
        raise TrendweaveError(f"Nothing was changed: {fault}.") from None
    with store.writing():
        if not store.accounts.numbered(account.number):
            raise TrendweaveError("This account has been deleted.")
        if action in MOST_IN_FORCE and len(_targets(action) - {given.target_key}) >= MOST_IN_FORCE[action]:
            raise TrendweaveError(f"A reader can have {MOST_IN_FORCE[action]} {action}s. Remove one first.")
        if action == "interest":
            undo("weaken", given.target)
            undo("drop", given.target)
        store.feedback.give(given)
    return given


def undo(action: Action, target: str) -> bool:
    """Whether there was anything to undo."""
    return visit.store.feedback.undo([visit.account.key], action, target, visit.now + 1)


def _targets(action: Action) -> set[int]:
    key, at = visit.account.key, visit.now + 1
    return set(in_force(visit.store.feedback.of([key], at).get(key, ()), at).get(action, ()))
