"""Articles: those that were imported, and those known only from a link."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec

from recommender.digests import digest
from recommender.records import Article
from recommender.store.database import Database, among, as_list
from recommender.store.merging import Merge
from recommender.store.tally import Tally
from recommender.times import SETTLES_AFTER
from recommender.urls import host_of

END_OF_TIME = 2**62
_FIELDS = ", ".join(Article.__struct_fields__)

# An article from a link has no row of its own. Worked out like this, it is the same whichever
# of post and article came first, and an article dated later leaves the past as it was.
# An undated article dates from its import or its first share, whichever was earlier.
ARTICLES_BEFORE = """
    with dated as not materialized (
        select *, coalesce(
            published_at,
            (select min(shared_at) from links where page = articles.page and shared_at < first_seen),
            first_seen
        ) as date
        from articles
    )
    select page, outlet, text_digest, url, title, date as published_at,
        summary, source, topic, shares, image, from_link
    from dated
    where date < :at and {pages}
    union all
    select page, 0, text_digest, url, slug_title, min(shared_at), null, null, null, null, null, true
    from links
    where shared_at < :at and slug_title is not null and {pages}
        and not exists (select from_link from dated where page = links.page and date < :at)
    group by page
"""
_UNSAVED = "page not in (select target_key from feedback where action = 'save')"
_THESE_PAGES = f"page {among(':pages')}"


@dataclass(frozen=True)
class LinkCounts:
    """Of all stored links to pages; pictures and other posts are not counted."""

    links: int
    matched: int
    """Links that lead to an imported article."""
    unmatched_news: int
    articles_from_links: int


class Articles:
    def __init__(self, database: Database) -> None:
        self._database = database

    def save(self, articles: Sequence[Article], now: int, merge: Merge, collected: bool) -> Tally:
        """Add these articles, or `merge` them into those that are stored."""
        tally = Tally()
        keys = [article.key for article in articles]
        with self._database.writing():
            as_given = self._select(f"select * from articles where {_THESE_PAGES}", pages=as_list(keys))
            as_exported = self.known(keys)
            changed: dict[int, Article] = {}
            for key, article in zip(keys, articles, strict=True):
                earlier, known = changed.get(key) or as_given.get(key), as_exported.get(key)
                later = merge(earlier, article, (known.published_at if known else None) or now)
                if later == earlier or (key not in changed and later == known):
                    tally.unchanged += 1
                    continue
                changed[key] = later
                tally += Tally(new=1) if earlier is None else Tally(updated=1)
            if changed:
                self._write(changed, now)
                self._database.note_change()
            self._database.execute(
                f"update articles set collected_at = :at where {_THESE_PAGES} and collected_at is not null",
                {"at": now if collected else None, "pages": as_list(keys)},
            )
        return tally

    def remove_unshared(self, pages: Iterable[int]) -> None:
        """Of these, the articles that were known only through links that are gone."""
        self._database.execute(
            f"""
            delete from articles where {_THESE_PAGES} and from_link and {_UNSAVED}
                and not exists (select 1 from links where page = articles.page)
                and not exists (select 1 from stream_shares where page = articles.page)
            """,
            {"pages": as_list(pages)},
        )

    def expire(self, before: int) -> int:
        """Remove what a source last listed before that time, unless a post links to it or a reader saved it."""
        expired = self._database.execute(
            f"delete from articles where collected_at < ? and page not in (select page from links) and {_UNSAVED}",
            [before],
        )
        return expired.rowcount

    def __iter__(self) -> Iterator[Article]:
        """Oldest first."""
        known = ARTICLES_BEFORE.format(pages="true")
        rows = self._database.execute(
            f"select {_FIELDS} from ({known}) order by published_at, page", {"at": END_OF_TIME}
        )
        return map(_article, rows)

    def as_of(self, at: int, keys: Sequence[int]) -> list[Article]:
        """The articles with these keys from the `History` of that time, without counts that were not yet known."""
        articles = self._before(at, keys)
        return [_as_known(articles[key], at) for key in keys]

    def known(self, keys: Iterable[int]) -> dict[int, Article]:
        """Those of these that are stored."""
        return self._before(END_OF_TIME, keys)

    def dates(self, before: int = END_OF_TIME) -> tuple[int, ...]:
        """The oldest and the newest among imported articles, if there are any."""
        date = "coalesce(published_at, first_seen)"
        rows = self._database.execute(f"select min({date}), max({date}) from articles where {date} < ?", [before])
        return tuple(date for date in rows.fetchone() if date is not None)

    def link_counts(self) -> LinkCounts:
        row = self._database.execute("""
            select
                count(*),
                count(*) filter (where imported),
                count(*) filter (where not imported and titled),
                count(distinct page) filter (where not imported and titled)
            from (
                select *, page in (select page from articles where from_link is null) as imported,
                    slug_title is not null or page in (select page from articles) as titled
                from links
            )
        """).fetchone()
        return LinkCounts(*row)

    def _before(self, at: int, keys: Iterable[int]) -> dict[int, Article]:
        return self._select(ARTICLES_BEFORE.format(pages=_THESE_PAGES), at=at, pages=as_list(keys))

    def _select(self, articles: str, **parameters: Any) -> dict[int, Article]:
        rows = self._database.execute(f"select page, {_FIELDS} from ({articles})", parameters)
        return {row[0]: _article(row[1:]) for row in rows}

    def _write(self, articles: dict[int, Article], now: int) -> None:
        renewed = ["outlet", "text_digest", *Article.__struct_fields__]
        self._database.execute_many(
            f"""
            insert into articles (page, first_seen, collected_at, {", ".join(renewed)})
            values (?, ?, ?, {", ".join("?" * len(renewed))})
            on conflict (page) do update set {", ".join(f"{name} = excluded.{name}" for name in renewed)}
            """,
            (
                (
                    key,
                    now,
                    now,
                    digest(article.outlet.casefold()),
                    digest(article.text),
                    *msgspec.structs.astuple(article),
                )
                for key, article in articles.items()
            ),
        )


def _as_known(article: Article, at: int) -> Article:
    too_young = article.shares is not None and (article.published_at or 0) + SETTLES_AFTER >= at
    return msgspec.structs.replace(article, shares=None) if too_young else article


def _article(row: Sequence[Any]) -> Article:
    url, title, published_at, summary, source, topic, shares, image, from_link = row
    return Article(
        url=url,
        title=title,
        published_at=published_at,
        summary=summary,
        source=source or (host_of(url) if from_link else None),
        topic=topic,
        shares=shares,
        image=image,
        from_link=True if from_link else None,
    )
