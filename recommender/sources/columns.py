"""Which column holds which field: by its own name, by a usual other one, or as the user says."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal
from urllib.parse import quote

from recommender.errors import TrendweaveError
from recommender.records import Article, Count, Feedback, Placing, Post

RecordKind = Literal["post", "article", "placing", "feedback"]
Choices = tuple[tuple[str, str], ...]
"""The user's own pairs of field and heading."""

FIELDS: dict[RecordKind, tuple[str, ...]] = {
    "post": Post.__struct_fields__,
    "article": Article.__struct_fields__,
    "placing": Placing.__struct_fields__,
    "feedback": Feedback.__struct_fields__,
}
NEEDS: dict[RecordKind, set[str]] = {
    "post": {"author", "created_at", "text"},
    "article": {"url", "title"},
    "placing": {"url", "at", "position"},
    "feedback": {"user", "at", "action", "target"},
}
_TIMES = "datetime timestamp date time"
_OTHER_NAMES = {
    "id": "tweetid postid statusid idstr",
    "author": "screenname username userscreenname authorusername authorname handle user account userid",
    "created_at": f"postedat created tweetcreatedat tweetcreated createddate publishedat published {_TIMES}",
    "text": "fulltext tweet tweettext posttext rawcontent content body message post status",
    "links": "urls expandedurls",
    "hashtags": "tags",
    "repost": "isretweet retweet isrepost",
    "url": "link articleurl weburl permalink",
    "title": "headline articletitle",
    "published_at": f"published publishdate publisheddate pubdate datepublished createdat {_TIMES}",
    "summary": "description abstract shortdescription teaser excerpt blurb headline",
    "source": "publisher outlet publication sourcename site",
    "topic": "category section subject",
    "shares": "sharecount numshares facebook",
    "image": "imageurl urltoimage thumbnail",
    "at": f"querytimestamp {_TIMES}",
    "position": "rank rankingposition",
    "user": "reader username userid",
    "action": "event",
    "target": "url link",
}
_UCI_HEADINGS = {"idlink", "title", "headline", "topic", "publishdate"}


@dataclass(frozen=True)
class Layout:
    kind: RecordKind
    headings: dict[str, str]
    """By field."""
    time_of_day: str | None = None
    """The heading of a time that is apart from its date."""

    def fields(self, row: Mapping[str, Any]) -> dict[str, Any]:
        fields = {field: row[heading] for field, heading in self.headings.items()}
        if self.time_of_day and row[self.time_of_day]:
            dated = next(field for field in ("created_at", "published_at", "at") if field in fields)
            fields[dated] = f"{fields[dated]} {row[self.time_of_day]}"
        return fields


@dataclass(frozen=True)
class _UciLayout(Layout):
    """Moniz and Torgo's News_Final.csv: no URLs, a row for each topic of an article, and -1 for unknown."""

    def fields(self, row: Mapping[str, Any]) -> dict[str, Any]:
        fields = super().fields(row)
        number = str(fields["url"]).removesuffix(".0")
        fields["url"] = f"https://uci-news.invalid/{quote(str(fields['topic']))}/{quote(number)}"
        fields["title"] = fields["title"] or fields.get("summary")
        known = {name: value for name, value in fields.items() if value not in ("-1", "-1.0", "NA")}
        return {"shares": Count.NOT_COLLECTED} | known  # so that two platforms' counts are never mixed


def check_choices(choices: Choices) -> None:
    known = dict.fromkeys(field for fields in FIELDS.values() for field in fields)
    if unknown := [field for field, _ in choices if field not in known]:
        raise TrendweaveError(f"There is no field {unknown[0]!r}. The fields are {', '.join(known)}.")


@lru_cache(maxsize=256)
def layout_of(headings: tuple[str, ...], choices: Choices = ()) -> Layout | None:
    """The best fit, which may still lack a needed field. None if nothing fits."""
    if uci := set(map(_letters, headings)) >= _UCI_HEADINGS:
        choices = (("url", "IDLink"), *choices)
    # A record by its own names comes first. After that, a table with an address and a title holds
    # articles, even if it also has an author, a date and a text.
    exact = [_layout(kind, headings, choices, other_names=False) for kind in ("post", "placing", "feedback", "article")]
    loose = [_layout(kind, headings, choices, other_names=True) for kind in ("article", "post", "placing", "feedback")]
    complete = [layout.kind for layout in exact + loose if NEEDS[layout.kind] <= layout.headings.keys()]
    best = max(loose, key=lambda one: (one.kind in complete[:1], len(NEEDS[one.kind] & one.headings.keys())))
    if uci:
        return _UciLayout(best.kind, best.headings)
    return best if NEEDS[best.kind] & best.headings.keys() else None


def _layout(kind: RecordKind, headings: tuple[str, ...], choices: Choices, other_names: bool) -> Layout:
    free = {_letters(heading): heading for heading in reversed(headings)}
    found: dict[str, str] = {}
    wishes = [*reversed(choices), *((field, field) for field in FIELDS[kind])]
    if other_names:
        wishes += [(field, name) for field in FIELDS[kind] for name in _OTHER_NAMES.get(field, "").split()]
    for field, name in wishes:
        if field in FIELDS[kind] and field not in found and _letters(name) in free:
            found[field] = free.pop(_letters(name))
    split_time = "date" in map(_letters, found.values())
    return Layout(kind, found, free.get("time") if split_time else None)


def _letters(heading: str) -> str:
    """ "Created At" and "createdAt" are both `created_at`."""
    return re.sub(r"[\W_]", "", heading).lower()


def check_headings(headings: tuple[str, ...], layout: Layout, choices: Choices) -> None:
    """For a table, whose headings hold for every row."""
    spelled = [_letters(heading) for heading in headings]
    if twice := [heading for heading in layout.headings.values() if spelled.count(_letters(heading)) > 1]:
        raise ValueError(f"more than one column is called {twice[0]}")
    if absent := [name for field, name in choices if field in FIELDS[layout.kind] and _letters(name) not in spelled]:
        raise ValueError(f"there is no column {absent[0]!r}; the headings are {', '.join(headings)}")
    if missing := sorted(NEEDS[layout.kind] - layout.headings.keys()):
        raise ValueError(f"no column has the {layout.kind}s' {missing[0]}; name it with --column {missing[0]}=HEADING")
