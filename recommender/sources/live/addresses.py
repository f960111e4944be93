"""From what a person types or pastes to a source."""

import re
from importlib.resources import files

from recommender.errors import TrendweaveError
from recommender.sources.formats.opml import read_opml
from recommender.subscriptions import Source, SourceKind
from recommender.urls import is_web_url

PUBLIC_STREAM = "wss://jetstream2.us-east.bsky.network/subscribe"
_SERVER = r"(?P<server>(?:https?://)?[^\s/@#]+)"
_BLUESKY_NAME = r"(?P<name>did:[\w:.%-]+|[\w-]+(?:\.[\w-]+)+)"
_BLUESKY_ACCOUNT = [rf"(?:@|(?:https://)?bsky\.app/profile/)?{_BLUESKY_NAME}/?"]
_FORMS: dict[SourceKind, tuple[list[str], str, str]] = {
    # The patterns, the address that is stored, and an example.
    "bluesky-account": (_BLUESKY_ACCOUNT, "{name}", "ada.bsky.social"),
    "bluesky-follows": (_BLUESKY_ACCOUNT, "{name}", "ada.bsky.social"),
    "bluesky-list": (
        [rf"(?:at://|https://bsky\.app/profile/){_BLUESKY_NAME}/(?:lists|app\.bsky\.graph\.list)/(?P<key>\w+)"],
        "at://{name}/app.bsky.graph.list/{key}",
        "https://bsky.app/profile/ada.bsky.social/lists/3k",
    ),
    "bluesky-stream": ([r"(?P<url>wss?://[^\s/]+/subscribe)"], "{url}", PUBLIC_STREAM),
    "mastodon-account": (
        [rf"@?(?P<name>[\w.-]+)@{_SERVER}", rf"{_SERVER}/@(?P<name>[\w.@-]+)/?"],
        "{server}/@{name}",
        "@ada@social.example",
    ),
    "mastodon-hashtag": (
        [rf"#(?P<name>\w+)@{_SERVER}", rf"{_SERVER}/tags/(?P<name>[\w%]+)/?"],
        "{server}/tags/{name}",
        "#space@social.example",
    ),
    "mastodon-timeline": ([rf"{_SERVER}(?:/public/local)?/?"], "{server}", "social.example"),
    "mastodon-links": ([rf"{_SERVER}(?:/explore/links)?/?"], "{server}", "social.example"),
    "feed": ([r"(?:feed://)?(?P<server>\S+[.:]\S+)"], "{server}", "https://news.example"),
}
_TELLING: dict[SourceKind, str] = {
    "bluesky-stream": r"wss?://",
    "bluesky-list": r"at://|https://bsky\.app/.*/lists/",
    "mastodon-hashtag": r"#",
    "mastodon-account": r"@?[\w.-]+@",
    "bluesky-account": r"@|did:|(https://)?bsky\.app/|[\w-]+\.bsky\.social$",
}


def source_at(typed: str, kind: SourceKind | None = None) -> Source:
    """With no kind, it is a feed unless it looks like something else."""
    typed = typed.strip() or (PUBLIC_STREAM if kind == "bluesky-stream" else "")
    kind = kind or next((kind for kind, sign in _TELLING.items() if re.match(sign, typed)), "feed")
    patterns, stored, example = _FORMS[kind]
    if found := next(filter(None, (re.fullmatch(pattern, typed[:2_000]) for pattern in patterns)), None):
        parts = found.groupdict()
        if "server" in parts and "://" not in parts["server"]:
            parts["server"] = f"https://{parts['server']}"
        if "server" not in parts or is_web_url(parts["server"]):
            return Source(kind=kind, address=stored.format(**parts))
    raise TrendweaveError(f"{typed!r} is not the address of a {kind}, such as {example}.")


def account_at(handle: str) -> Source:
    """Only a Mastodon handle has an @ after its start."""
    try:
        return source_at(handle, "mastodon-account" if "@" in handle.strip()[1:] else "bluesky-account")
    except TrendweaveError:
        raise TrendweaveError("That is no handle. Write it as ada.bsky.social, or as @ada@social.example.") from None


def starter_packs() -> dict[str, list[Source]]:
    packs: dict[str, list[Source]] = {}
    for feed in read_opml((files(__package__) / "starter_packs.opml").read_bytes()):
        if isinstance(feed, Source) and feed.subject:
            packs.setdefault(feed.subject, []).append(feed)
    return packs
