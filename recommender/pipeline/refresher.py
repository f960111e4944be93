"""Builds and publishes snapshots."""

import re
from dataclasses import dataclass

import numpy as np
from filelock import FileLock
from scipy.sparse import csr_array

from profiles.arrays import Bools, incidence, with_empty_row
from profiles.audience import Audience
from profiles.census import Census
from profiles.community import Community
from profiles.concepts import Mentions, gain_from_links
from profiles.timeline import Timeline, Window, last_times
from recommender.catalogue import Catalogue
from recommender.home import Home
from recommender.own_profiles import Diaries, OwnProfiles
from recommender.pipeline import steps
from recommender.pipeline.enrichment import Enricher, StoredTexts
from recommender.pipeline.forecasting import Trainer
from recommender.pipeline.forgetting import forget_erased_texts
from recommender.pipeline.language import Language
from recommender.pipeline.own_posts import OwnTexts, posts_by_accounts
from recommender.pipeline.runner import Runner
from recommender.pools import Pool
from recommender.records import Post, user_key
from recommender.settings import SnapshotSettings
from recommender.snapshots import Slot, Snapshot
from recommender.store import Store
from recommender.store.history import History
from recommender.stories import group_stories
from recommender.times import HOUR, Moment

POSTS_BATCH = 40_000
MOST_BATCHES = 12  # the result of each has figures for the whole vocabulary


class Refresher:
    """A snapshot depends on the facts dated before its moment, and on nothing else.

    What a refresher remembers between refreshes only saves time.
    """

    def __init__(self, home: Home, runner: Runner) -> None:
        self._home, self.runner = home, runner
        self.trainer = Trainer(home, runner)
        self._enricher: Enricher | None = None

    def refresh(self, store: Store, moment: Moment, trying: SnapshotSettings | None = None) -> Snapshot:
        """Build with the stored settings, or with those that the caller is `trying`."""
        with FileLock(self._home.refresh_lock):
            self._home.remove_outdated_formats()
            with store.reading():
                settings = trying or store.settings.read().for_snapshot()
                snapshot = self._build(store, store.history(store.time_of(moment)), settings)
                slot = Slot.of(self._home, moment, trying)
                slot.publish(snapshot)
                forget_erased_texts(self._home, store, slot, self._enricher_for(Language.of(settings)))
        return snapshot

    def look_back(self, store: Store, at: int, settings: SnapshotSettings) -> Snapshot:
        """The snapshot that a refresh would publish for that time."""
        with FileLock(self._home.refresh_lock), store.reading():
            return self._build(store, store.history(at), settings)

    def _build(self, store: Store, history: History, settings: SnapshotSettings) -> Snapshot:
        window, corrections = settings.window(history.at), store.rulings.corrections()
        scope = _Scope.of(history, window, settings.front_page_hours * HOUR)

        enricher, texts = self._enricher_for(Language.of(settings)), StoredTexts(store, history)
        text_model, learned_before = enricher.text_model(texts)
        digests = np.concatenate([history.posts.texts[scope.posts], history.articles.texts[scope.articles]])
        mentions = corrections.applied_to(enricher.mentions(texts, digests))
        post_concepts = mentions.matrix[: scope.posts.sum()]
        article_concepts = mentions.matrix[scope.posts.sum() :]

        posts = Timeline(
            gain_from_links(post_concepts, scope.links[scope.posts][:, scope.articles], article_concepts),
            history.posts.users[scope.posts],
            history.posts.times[scope.posts],
        )
        headlines = _headlines(history, scope, article_concepts)
        groups = posts.by_authors(max(len(posts.times) // MOST_BATCHES + 1, POSTS_BATCH))
        census = Census.total(list(self.runner.map(steps.count_posts, groups, window=window)))
        audience = Audience.of(mentions.vocabulary, census, headlines)

        outlook = self.trainer.outlook(store, history, history.at - settings.front_page_hours * HOUR)
        recent = store.articles.as_of(history.at, history.articles.keys[scope.recent].tolist())
        recent_concepts = Mentions(mentions.vocabulary, article_concepts[scope.recent[scope.articles]])
        newest_posts = _newest_posts(store, history)
        user_names = [post.author_handle or post.author for post in newest_posts]
        handles = {user_key(post.author_handle): user for user, post in enumerate(newest_posts) if post.author_handle}
        catalogue = Catalogue.of(history, scope.articles, article_concepts, scope.posts, posts.mentions)

        own = store.own_posts.index(history.at)
        own_mentions = corrections.applied_to(enricher.mentions(OwnTexts(store), own.texts))
        own_concepts = own_mentions.over(mentions.vocabulary)
        timelines = [
            Timeline(own_concepts, own.accounts, own.times),
            posts_by_accounts(posts, store.accounts.all(), history.user_keys, handles),
        ]
        return Snapshot(
            at=history.at,
            revision=store.revision(),
            settings=settings,
            user_keys=history.user_keys,
            user_names=user_names,
            words_in_names=with_empty_row(mentions.vocabulary.words_within(list(map(_own_part, user_names)))),
            handles=handles,
            marks=store.marks(),
            posts=posts.within(window),
            headlines=headlines.within(window),
            community=Community.of(mentions.vocabulary, census, window, headlines),
            audience=audience,
            catalogue=catalogue,
            own=OwnProfiles.of(own, own_concepts, catalogue, history.user_keys),
            diaries=Diaries.of(timelines, audience),
            recent=Pool.of(recent, recent_concepts, outlook, mentions.vocabulary),
            stories=group_stories(recent, recent_concepts),
            text_model=text_model,
            learned_before=learned_before,
            corrections=corrections,
            outlook=outlook,
            set_aside=enricher.quarantine.report(store, history, own.texts),
        )

    def _enricher_for(self, language: Language) -> Enricher:
        if self._enricher is None or self._enricher.language != language:
            self._enricher = Enricher(self._home, self.runner, language)
        return self._enricher


@dataclass(frozen=True)
class _Scope:
    """The posts and articles of a history whose concepts are needed."""

    posts: Bools
    articles: Bools
    recent: Bools
    links: csr_array
    """All posts × all articles."""

    @classmethod
    def of(cls, history: History, window: Window, recent_for: int) -> "_Scope":
        posts = window.in_own_history(history.posts.users, history.posts.times)
        recent = history.articles.times >= history.at - recent_for
        articles = recent | window.holds(history.articles.times)
        articles[history.links.articles[posts[history.links.posts]]] = True
        links = incidence(history.links.posts, history.links.articles, (len(posts), len(articles)))
        return cls(posts, articles, recent, links)


def _headlines(history: History, scope: _Scope, concepts: csr_array) -> Timeline:
    # One account can link to any number of sites, so articles from links are nobody's voice.
    _, outlets = np.unique(history.articles.outlets[scope.articles], return_inverse=True)
    headlines = Timeline(concepts, outlets, history.articles.times[scope.articles])
    return headlines.where(~history.articles.from_link[scope.articles])


def _newest_posts(store: Store, history: History) -> list[Post]:
    """Of each user. They have the names as they are spelled now."""
    authors = history.posts.users
    newest = last_times(authors, np.arange(len(authors)))[: len(history.user_keys)]
    return store.posts.numbered(history.posts.numbers[newest].tolist())


def _own_part(handle: str) -> str:
    return re.split("[.@]", handle.removeprefix("@").lower())[0][:40]
