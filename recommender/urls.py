"""One key for all the ways in which people spell a page's address."""

import re
from functools import lru_cache
from urllib.parse import SplitResult, unquote, urlsplit

LONGEST_URL = 8_192

_TRACKING = re.compile(
    r"\??(utm|mtm|pk|hsa|soc|guce|trk|oly)_.*|(fb|g|d|ms|tw|y|tt)clid|[gw]braid|srsltid|mc_[ce]id|mkt_tok"
    r"|_hs(enc|mi)|_g[al]|igsh(id)?|__twitter_impression|ref_(src|url)|sm(id|typ)|[no]cid|cmpid|s_campaign"
    r"|guccounter|hss_channel|referringsource|_+o?source|at_(medium|campaign)",
    re.IGNORECASE,
)
# These may choose the page ("view.php?cid=7"), but not where the path already spells out a headline.
_TRACKING_AFTER_SLUG = re.compile(
    r"action|ana|arc404|campaign(_id)?|cid|cmp|emc|from|ftag|instance_id|itid|ito|linkid|mbid|mc|mod|module"
    r"|m?ref|nl|noredirect|par|partner|pgtype|ref(link|resh|errer)|rssfeed|s|segment_id|sh|share|source|src"
    r"|sref|srnd|st|taid|tid|user_id|via|wpisrc|xid|__vfz",
    re.IGNORECASE,
)
_SLUG = re.compile(r"[^\W\d_]{2}([-_][^\W_]{1,30}){3}")
# After a whole headline, little but an identifier or a page number can choose the page.
_LONG_SLUG = re.compile(r"[^\W\d_]{2}([-_][^\W_]{1,30}){4}")
_CHOOSING = re.compile(r".*(id|page|date|year|story|article|item|slug|lang|no|num|number)|[pqv]|pg|hl", re.IGNORECASE)
_AMP_PARAMETER = re.compile(r"_?amp(=.*)?|(outputtype|output|format)=amp|amp_(js_v|gsa)=.*|usqp=.*", re.IGNORECASE)
_AMP_CACHE = re.compile(
    r"https?://(?:(?:[\w-]+\.)?cdn\.ampproject\.org/[cv]|(?:www\.)?google\.[a-z.]{2,6}/amp)/(?:s/)?(.+\..+)",
    re.IGNORECASE,
)
_AMP_IN_PATH = re.compile(r"(/platform)?/amp(?=/|$)|[./]amp(?=\.html$)|\.amp(?=/?$)")
_MIRROR_HOST = re.compile(r"^((www\d?|m|mobile|amp)\.)+(?=.+\.)")
_WEB_URL = re.compile(r"https?://(?![/?#])[^\s\x00-\x1f\ud800-\udfff]+", re.IGNORECASE)


def is_web_url(url: str) -> bool:
    """Only such a URL may be passed to the other functions here, or be shown as a link."""
    if len(url) > LONGEST_URL or not _WEB_URL.fullmatch(url):
        return False
    try:
        return all(urlsplit(form).hostname for form in {url, _out_of_amp_cache(url)})
    except ValueError:
        return False


@lru_cache(maxsize=16_384)
def canonical_key(url: str) -> str:
    """Host, path and query, without scheme, mirror hosts, AMP forms, tracking or fragment."""
    parts = urlsplit(_out_of_amp_cache(url))
    path = _AMP_IN_PATH.sub("", unquote(parts.path)).removesuffix("/index.html").rstrip("/")
    after_slug = bool(parts.query and _SLUG.search(path))
    after_headline = after_slug and _LONG_SLUG.search(path)
    query = sorted(
        unquote(parameter)
        for parameter in parts.query.replace("&amp;", "&").split("&")
        if parameter
        and not _AMP_PARAMETER.fullmatch(parameter)
        and not _TRACKING.fullmatch(name := parameter.partition("=")[0])
        and not (after_slug and _TRACKING_AFTER_SLUG.fullmatch(name))
        and (not after_headline or _CHOOSING.fullmatch(name))
    )
    return _site(parts) + path + ("?" + "&".join(query) if query else "")


def host_of(url: str) -> str:
    return canonical_key(url).partition("/")[0].partition("?")[0]


def without_tracking(url: str) -> str:
    """The address to give a reader: the publisher's own, and otherwise as it was spelled."""
    parts = urlsplit(url := _out_of_amp_cache(url).partition("#")[0])
    parameters = parts.query.split("&")
    kept = [parameter for parameter in parameters if not _TRACKING.fullmatch(parameter.partition("=")[0])]
    return url if kept == parameters else parts._replace(query="&".join(kept)).geturl()


def _out_of_amp_cache(url: str) -> str:
    cached = _AMP_CACHE.fullmatch(url)
    return "https://" + re.sub("(?i)%3f", "?", cached[1], count=1) if cached else url


def _site(parts: SplitResult) -> str:
    host = parts.netloc.rpartition("@")[2].lower().removesuffix(":80").removesuffix(":443")
    return _MIRROR_HOST.sub("", host.rstrip("."))
