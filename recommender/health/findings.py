"""From vitals to what is wrong, and how to mend it. Text between backticks is for typing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from recommender import times
from recommender.health.vitals import Vitals
from recommender.prose import counted, file_size
from recommender.times import MINUTE

STALE_AFTER = 15 * MINUTE  # a live snapshot is replaced every five
LEAST_FREE_BYTES = 200_000_000

Level = Literal["fault", "warning"]
"""A fault keeps readers from the news, or soon will."""


@dataclass(frozen=True)
class Finding:
    level: Level
    subject: str
    problem: str
    remedy: str


def findings(vitals: Vitals, is_served: bool, collects: bool) -> list[Finding]:
    """Faults first."""
    found = [*_disk(vitals), *_refreshes(vitals, is_served), *_sources(vitals, is_served and collects), *_news(vitals)]
    if failed := vitals.jobs_that_are("failed"):
        problem = f"{counted(len(failed), 'job')} failed. The last said: {failed[0].error}"
        found.append(Finding("warning", "jobs", problem, "Retry or dismiss it under Admin, Health."))
    if vitals.snapshot and (aside := vitals.snapshot.set_aside):
        problem = f"{counted(len(aside), 'record')} cannot be read. {aside[0].record}: {aside[0].cause}"
        remedy = "Such a record counts as one with no words, holds up nothing, and is tried again every hour."
        found.append(Finding("warning", "records", problem, remedy))
    return sorted(found, key=lambda finding: finding.level)


def _disk(vitals: Vitals) -> Iterator[Finding]:
    if vitals.free_bytes < max(LEAST_FREE_BYTES, vitals.derived_bytes):
        yield Finding(
            "fault" if vitals.free_bytes < LEAST_FREE_BYTES else "warning",
            "disk",
            f"The disk has only {file_size(vitals.free_bytes)} free.",
            "Free some space, or lower `retention_days`. The folder `derived` in the home can be deleted.",
        )


def _refreshes(vitals: Vitals, is_served: bool) -> Iterator[Finding]:
    state = vitals.refreshing
    served = "Readers get the last good snapshot." if vitals.snapshot else "Readers have no page."
    if state.failures > bool(state.running_since):  # one that was cut short, and is being redone, is no fault yet
        yield Finding(
            "fault",
            "refresh",
            f"The refresh has failed {counted(state.failures, 'time')}: {state.error}",
            f"{served} Once the cause is gone, `serve` recovers within a minute.",
        )
    elif not is_served:
        yield Finding(
            "warning", "serve", "Nothing is serving, collecting or refreshing this home.", "Run `trendweave serve`."
        )
    elif state.running_since and vitals.now - state.running_since > STALE_AFTER:
        yield Finding(
            "fault",
            "refresh",
            f"A refresh began {times.age(vitals.now - state.running_since)}, and has not ended.",
            f"{served} A large import takes this long; so does waiting for a worker or for another command's refresh.",
        )
    elif vitals.moment == "now" and (vitals.snapshot_age or 0) > STALE_AFTER and not state.running_since:
        yield Finding(
            "fault",
            "refresh",
            f"The snapshot was published {times.age(vitals.snapshot_age or 0)}, and no refresh is running.",
            "Check that the home can be written to, and restart `trendweave serve`.",
        )


def _sources(vitals: Vitals, collecting: bool) -> Iterator[Finding]:
    active = [source for source in vitals.sources if not source.paused]
    if failing := vitals.failing_sources:
        are_all = len(failing) == len(active)
        yield Finding(
            "fault" if are_all else "warning",
            "sources",
            f"{len(failing):,} of {counted(len(active), 'source')} failing. {failing[0].name}: {failing[0].last_error}",
            ("Check this server's network. " if are_all and len(active) > 1 else "")
            + "Retry, pause or remove a source under Admin, Sources, or with `trendweave sources`.",
        )
    if collecting and (overdue := vitals.overdue_sources):
        yield Finding(
            "warning",
            "sources",
            f"{counted(len(overdue), 'source')} should have been polled some time ago, such as {overdue[0].name}.",
            "After a start or a sleep this passes within minutes. Otherwise restart `trendweave serve`.",
        )


def _news(vitals: Vitals) -> Iterator[Finding]:
    snapshot, has_source = vitals.snapshot, any(not source.paused for source in vitals.sources)
    choose = "Add or resume sources under Admin, Sources, or with `trendweave sources packs`."
    if not (vitals.dates or has_source):
        yield Finding("warning", "sources", "Nothing is stored, and no source is active.", choose)
    elif snapshot and not (snapshot.recent.articles or vitals.is_behind):
        first, last = map(times.day, vitals.dates or (0, 0))
        problem = f"Front pages are empty: no article is from the last {snapshot.settings.front_page_hours} hours."
        remedy = f"To read what is stored, run `trendweave serve --at latest`. {choose}"
        if has_source:
            remedy = "They fill within a minute of a poll that brings news."
        if blocked := sorted(vitals.blocked_sources):
            remedy = f"Blocked sources, such as {blocked[0]}, do not count: see Admin, Trends. {remedy}"
        stored = f" What is stored runs from {first} to {last}." if vitals.dates else ""
        yield Finding("warning", "sources", problem + stored, remedy)
