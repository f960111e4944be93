"""The facts, in SQLite. This package has all the SQL."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from recommender import times
from recommender.harvest import Harvest, Removal
from recommender.store import merging
from recommender.store.accounts import Accounts
from recommender.store.articles import Articles
from recommender.store.credentials import Credentials
from recommender.store.database import Database, connect
from recommender.store.experiments import Experiments
from recommender.store.feedback import StoredFeedback
from recommender.store.follows import Follows
from recommender.store.history import History, read_history
from recommender.store.identity import Identity
from recommender.store.jobs import Jobs
from recommender.store.links import Links
from recommender.store.own_posts import OwnPosts
from recommender.store.placings import Placings
from recommender.store.posts import Posts
from recommender.store.refreshing import Refreshes
from recommender.store.rulings import Rulings
from recommender.store.search import Search
from recommender.store.settings import StoredSettings
from recommender.store.showings import Showings
from recommender.store.sources import Sources
from recommender.store.stream import StreamShares
from recommender.store.tally import Tallies
from recommender.store.uploads import Uploads
from recommender.times import Moment

_FACTS = ("posts", "articles")


class Store:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.articles = Articles(database)
        self.rulings = Rulings(database)
        self.search = Search(database, self.articles, self.rulings)
        self.links = Links(database)
        self.posts = Posts(database, self.links)
        self.placings = Placings(database)
        self.feedback = StoredFeedback(database)
        self.follows = Follows(database)
        self.sources = Sources(database)
        self.stream = StreamShares(database)
        self.experiments = Experiments(database)
        self.settings = StoredSettings(database, self.experiments)
        self.jobs = Jobs(database)
        self.refreshes = Refreshes(database)
        self.identity = Identity(database)
        self.credentials = Credentials(database)
        self.accounts = Accounts(database, self.credentials)
        self.own_posts = OwnPosts(database)
        self.uploads = Uploads(database)
        self.showings = Showings(database, self.articles)
        self.reading = database.reading
        self.writing = database.writing
        self.expect_many_writes = database.expect_many_writes
        self.revision = database.revision
        self.erasures = database.erasures
        self.damage = database.damage

    def save(self, harvest: Harvest, now: int, collected: bool = False) -> Tallies:
        """In one transaction. What a live source has `collected` expires; what is imported never does."""
        with self.writing():
            posts = self.posts.save(harvest.surviving_posts(), now if collected else None)
            articles = self.articles.save(harvest.articles, now, merging.record, collected)
            articles += self.articles.save(harvest.feed_items, now, merging.feed_item, collected)
            linked = self.links.linked([card.key for card in harvest.cards])
            cards = [card for card in harvest.cards if card.key in linked]
            self.articles.save(cards, now, merging.card, collected)
            placings = self.placings.save(harvest.placings, collected)
            self.placings.save(self.placings.rises(harvest.positions), collected)
            self.posts.rename(harvest.handles)
            self.follows.replace(harvest.follows, now)
            removed = self.remove(harvest.removals)
            feedback = self.feedback.save(harvest.feedback)
            subscriptions = self.sources.subscribe(harvest.subscriptions)
            return Tallies(posts, articles, placings, feedback, subscriptions, removed)

    def remove(self, removals: Sequence[Removal]) -> int:
        """Remove posts and accounts, and what is known only through them. Gives the number of posts."""
        with self.writing():
            self.follows.remove([removal.author for removal in removals if removal.author])
            removed, pages = self.posts.remove(removals)
            self.articles.remove_unshared(pages)
        return removed

    def expire(self, now: int) -> None:
        """Apply the retention setting."""
        before = now - self.settings.read().retention_days * times.DAY
        self.stream.condense(now)
        with self.writing():
            if self.posts.expire(before) + self.articles.expire(before):
                self._database.note_erasure()
            for table in (self.placings, self.links, self.sources, self.stream, self.own_posts, self.showings):
                table.expire(before)
        self._database.empty_log()

    def text_digests(self) -> Iterator[int]:
        """Of every text that is stored."""
        tables = " union all ".join(f"select text_digest from {t}" for t in ("posts", "articles", "links", "own_posts"))
        return (digest for (digest,) in self._database.execute(tables) if digest is not None)

    def history(self, at: int) -> History:
        return read_history(self._database, at, self.rulings.pages_of(self.rulings.blocked_sources()))

    def marks(self) -> tuple[int, int]:
        """The numbers of the last post and the last article to have been stored."""
        posts, articles = (self._database.value(f"select max(number) from {table}") or 0 for table in _FACTS)
        return posts, articles

    def stored_since(self, marks: tuple[int, int]) -> tuple[int, int]:
        """How many posts, and how many articles."""
        posts, articles = (
            self._database.value(f"select count(*) from {table} where number > ?", [mark])
            for table, mark in zip(_FACTS, marks, strict=True)
        )
        return posts, articles

    def dates(self) -> tuple[int, int] | None:
        """The oldest and the newest date of any post or article."""
        dates = [*self.posts.dates(), *self.articles.dates()]
        return (min(dates), max(dates)) if dates else None

    def time_of(self, moment: Moment) -> int:
        if isinstance(moment, int):
            return moment
        dates = (self.posts.dates() or self.articles.dates(times.now() + 1)) if moment == "latest" else ()
        return max(dates) + 1 if dates else times.now()


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Create or migrate the database as needed. Only one thread at a time may use a store."""
    with connect(path) as database:
        yield Store(database)
