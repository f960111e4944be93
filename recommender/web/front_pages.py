"""The visiting reader's front page, as any running experiment has it."""

from collections.abc import Collection
from itertools import islice
from random import Random
from typing import NamedTuple

from recommender.experiments import Arm
from recommender.ranking.cards import Card
from recommender.ranking.interleaving import interleave
from recommender.web.visit import visit


class Picks(NamedTuple):
    cards: list[Card]
    experiment: int | None = None
    arms: tuple[Arm | None, ...] = ()


def front_page(size: int, seen: Collection[int]) -> Picks:
    reader, account, experiment = visit.reader, visit.account.number, visit.edition.experiment
    with visit.editing() as editor:
        if experiment is None:
            return Picks(editor.front_page(reader, size, seen))
        has_draft, draft_editor = experiment.includes(account), visit.edition.draft_editor
        if experiment.design == "split":
            cards = (draft_editor if has_draft else editor).front_page(reader, size, seen)
            arm: Arm = "draft" if has_draft else "current"
            return Picks(cards, experiment.number, (arm,) * len(cards))
        if not has_draft:
            return Picks(editor.front_page(reader, size, seen))
        pages = [one.front_page(reader, size, seen) for one in (editor, draft_editor)]
    picks = list(islice(interleave(pages[0], pages[1], Random(experiment.coins(account, visit.now))), size))
    return Picks([card for card, _ in picks], experiment.number, tuple(arm for _, arm in picks))
