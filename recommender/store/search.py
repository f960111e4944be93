"""Finds articles by their words, with FTS5."""

import re

from recommender.records import Article, source_names
from recommender.store.articles import ARTICLES_BEFORE, Articles
from recommender.store.database import Database, as_list
from recommender.store.rulings import Rulings

MOST_WORDS = 20
# Thai, Lao, Burmese, Khmer, Japanese and Chinese have no spaces, so the index cannot know their words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff]+")
_HAS_ALL_RUNS = """not exists (
    select 1 from json_each(:runs) where not instr(title || ' ' || ifnull(summary, ''), value)
)"""


class Search:
    def __init__(self, database: Database, articles: Articles, rulings: Rulings) -> None:
        self._database, self._articles, self._rulings = database, articles, rulings

    def articles(self, query: str, since: int, at: int, most: int = -1) -> list[Article]:
        """Without those of blocked sources."""
        found, blocked = self._articles.as_of(at, self.pages(query, since, at, most)), self._rulings.blocked_sources()
        return [one for one in found if not blocked or blocked.isdisjoint(source_names(one.url, one.source))]

    def pages(self, query: str, since: int, at: int, most: int = -1) -> list[int]:
        """Those with all the words or "quoted phrases", or with the query as their topic; newest first.

        An empty query finds all. Nothing in a query is FTS5 syntax.
        """
        runs = _UNSPACED.findall(query)[:MOST_WORDS]
        parts = re.findall(r'"[^"]*"|\S+', _UNSPACED.sub(" ", query))[:MOST_WORDS]
        match = " ".join(f'"{phrase}"' for part in parts if (phrase := " ".join(re.findall(r"\w+", part))))
        worded = "number in (select rowid from article_words(:match))" if match or not runs else "true"
        real = f"""page in (
            select page from articles where ({worded} and {_HAS_ALL_RUNS}) or topic = :query collate nocase
        )"""
        by_slug = "false" if runs else "page in (select rowid from slug_words(:match))"
        candidates, fitting = (
            (f"({real} or {by_slug})", f"({real} or from_link)") if query.strip() else ("true", "true")
        )
        rows = self._database.execute(
            f"""
            select page from ({ARTICLES_BEFORE.format(pages=candidates)})
            where published_at >= :since and {fitting} order by published_at desc, page limit :most
            """,
            {
                "match": match or '""',
                "runs": as_list(runs),
                "query": query.strip(),
                "since": since,
                "at": at,
                "most": most,
            },
        )
        return [page for (page,) in rows]
