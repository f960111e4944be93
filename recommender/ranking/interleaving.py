"""One page from two, such that what readers choose on it tells which of the two they prefer."""

from collections.abc import Iterator, Sequence
from random import Random

from recommender.experiments import Arm
from recommender.ranking.cards import Card


def interleave(current: Sequence[Card], draft: Sequence[Card], coins: Random) -> Iterator[tuple[Card, Arm | None]]:
    """In each turn both arms offer their best story that is left, and a coin decides which stands first.

    An arm thus gets the better place as often as the other. A story that both offer is evidence for neither.
    """
    taken: set[int] = set()
    offers = ((card for card in page if card.story not in taken) for page in (current, draft))
    for ours, theirs in zip(*offers, strict=False):
        taken |= {ours.story, theirs.story}
        if ours.story == theirs.story:
            yield ours, None
        else:
            pair: list[tuple[Card, Arm]] = [(ours, "current"), (theirs, "draft")]
            coins.shuffle(pair)
            yield from pair
