"""One user's front page, under the current settings and under a draft."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from profiles.community import NOBODY
from recommender.errors import TrendweaveError
from recommender.ranking.cards import Card
from recommender.ranking.readers import EVERYONE, Reader, in_force, public_reader
from recommender.records import Feedback
from recommender.setting_changes import Difference, with_differences
from recommender.web import feedback
from recommender.web.visit import visit

CARDS = 15
MOST_INTERESTS = 20
SUGGESTED_AUTHORS = 500


class Placed(NamedTuple):
    card: Card
    rise: int | None
    """By how many places the draft lifts it; None if it is on only one of the two pages."""


@dataclass(frozen=True)
class Preview:
    whose: str
    is_personal: bool
    current: list[Placed]
    draft: list[Placed]

    @property
    def arrivals(self) -> int:
        return sum(placed.rise is None for placed in self.draft)

    @property
    def moves(self) -> int:
        return sum(bool(placed.rise) for placed in self.draft)


def preview(user: str, interests: str, draft: list[Difference]) -> Preview:
    reader, whose = _reader_called(user.strip())
    wishes = [Feedback("", visit.now, "interest", one.strip()[:100]) for one in feedback.separately(interests)]
    if added := in_force(((wish.target_key, wish) for wish in wishes[:MOST_INTERESTS]), visit.now):
        reader = replace(reader, feedback=reader.feedback | {"interest": reader.given("interest") | added["interest"]})
        whose = f"{whose} The interests are added." if user.strip() else "The page of a newcomer with these interests."
    with visit.editing() as editor:
        editors = (editor, editor.with_settings(with_differences(visit.edition.settings, draft)))
        pages = [one.front_page(reader, CARDS) for one in editors]
    before, after = ({card.story: place for place, card in enumerate(page)} for page in pages)
    rises = {story: before[story] - after[story] for story in before.keys() & after.keys()}
    current, drafted = ([Placed(card, rises.get(card.story)) for card in page] for page in pages)
    return Preview(whose, reader.has_tastes, current, drafted)


def suggested_users() -> list[str]:
    """The best to preview comes first: the administrator, if anything is known of them, or the busiest author."""
    snapshot, accounts = visit.edition.snapshot, visit.store.accounts.all()
    names = {account.name.casefold() for account in accounts}
    busiest = np.argsort(-np.bincount(snapshot.posts.authors), kind="stable")[:SUGGESTED_AUTHORS]
    authors = [snapshot.user_names[user] for user in busiest]
    return [
        *([visit.account.name] if visit.reader.has_tastes else []),
        *(f"@{author}" if author.casefold() in names else author for author in authors),
        *(account.name for account in accounts if account.author and account != visit.account),
    ]


def _reader_called(name: str) -> tuple[Reader, str]:
    """Another reader's page would betray what they uploaded and read, even with no reasons: so neither is used."""
    store, snapshot = visit.store, visit.edition.snapshot
    if not name:
        return EVERYONE, "The page of a reader of whom nothing is known."
    account = store.accounts.named(name)
    if account and account.number == visit.account.number:
        return replace(visit.reader, d=None), "Your own page."
    private = "What they have uploaded, read and asked for is private, and is left out."
    if account and not account.author:
        return EVERYONE, f"{account.name} has no posts in the community, so this is everyone’s page. {private}"
    reader = public_reader(store, snapshot, account.author if account and account.author else name)
    if reader.user == NOBODY and not account:
        raise TrendweaveError(snapshot.no_such_user(name))
    whose = f"The page of {name}, from their public posts."
    return reader, f"{whose} {private}" if account else whose
