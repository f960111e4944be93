"""`trends` and `profile`."""

import click
import numpy as np

from profiles.concepts import Concept, Kind
from recommender.cli import options
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import print_json, say, warn
from recommender.ranking.candidates import Candidates
from recommender.ranking.interests import Portrait
from recommender.ranking.reasons import shown
from recommender.snapshots import Snapshot
from recommender.times import Moment, iso


@click.command()
@options.at
@options.trend_weighting("burst")
@options.kinds("entity", "hashtag")
@options.interval
@options.top(20)
@options.k
@options.as_json
@pass_installation
def trends(
    installation: Installation,
    moment: Moment,
    weighting: str,
    kinds: tuple[Kind, ...],
    interval: float | None,
    top: int,
    k: int | None,
    as_json: bool,
) -> None:
    """Show the trend profile of the interval that ends at --at."""
    settings = installation.settings(weighting=weighting, interval_hours=interval, k=k)
    snapshot = installation.snapshot(moment, settings)
    profile = snapshot.community.trend_profile(kinds, settings.trend_weighting, settings.k)
    if not profile.nnz:
        interval_shown = f"the {settings.interval_hours:g} hours before {iso(snapshot.at)}"
        warn(f"No {' or '.join(kinds)} is trending in {interval_shown}. {installation.coverage()}")
    _print(snapshot, snapshot.community.by_concept(profile, top)[0], as_json)


@click.command()
@click.argument("user")
@options.at
@options.user_weighting("--weighting")
@options.kinds("entity", "hashtag")
@options.top(20)
@options.as_json
@pass_installation
def profile(
    installation: Installation,
    user: str,
    moment: Moment,
    user_weighting: str | None,
    kinds: tuple[Kind, ...],
    top: int,
    as_json: bool,
) -> None:
    """Show what USER posts about."""
    settings = installation.settings(user_weighting=user_weighting)
    snapshot = installation.snapshot(moment, settings)
    if installation.store.accounts.named(user):
        (reader,) = installation.readers(snapshot, [user], moment)
        weights = Portrait(reader, Candidates(snapshot, snapshot.recent, kinds)).weights(kinds, top)
    else:
        users = np.array([installation.user(snapshot, user)])
        profiles = snapshot.community.user_profiles(users, kinds, settings.user_weighting)
        (weights,) = snapshot.community.by_concept(profiles, top)
    if not weights:
        warn(f"{user}'s posts have no {' or '.join(kinds)}; try --kind word. {installation.coverage()}")
    _print(snapshot, weights, as_json)


def _print(snapshot: Snapshot, weights: dict[Concept, float], as_json: bool) -> None:
    for concept, weight in weights.items():
        entity_type = snapshot.text_model.names.types.get(concept.name) if concept.kind == "entity" else None
        if as_json:
            typed = {"type": entity_type} if entity_type else {}
            print_json([{"concept": concept.name, "kind": concept.kind, "weight": weight} | typed])
        else:
            say(f"{weight:6.1%}  {shown(concept)}" + (f"  ({entity_type})" if entity_type else ""))


COMMANDS = [trends, profile]
