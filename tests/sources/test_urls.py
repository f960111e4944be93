import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.news_links import slug_title
from recommender.urls import canonical_key, is_web_url, without_tracking

PAGE = "news.example/2026/bill-passes-the-senate"


@pytest.mark.parametrize(
    "url",
    [
        f"http://www.{PAGE}/",
        f"https://m.{PAGE}#comments",
        f"https://{PAGE}?utm_source=x&fbclid=y",
        f"https://{PAGE}?ref=home",
        f"https://amp.{PAGE}",
        f"https://{PAGE}/amp/",
        f"https://{PAGE}?outputType=amp",
        f"https://www.google.com/amp/s/{PAGE}.amp",
        f"https://news-example.cdn.ampproject.org/c/s/{PAGE}",
        "HTTPS://NEWS.EXAMPLE:443/2026/bill%2Dpasses-the-senate",
    ],
)
def test_spellings_of_one_page(url):
    assert canonical_key(url) == PAGE


@pytest.mark.parametrize(
    ("one", "other"),
    [("story?id=1", "story?id=2"), ("view.php?cid=1", "view.php?cid=2"), ("aBc", "abc"), ("camp", "c")],
)
def test_different_pages_stay_apart(one, other):
    assert canonical_key(f"https://news.example/{one}") != canonical_key(f"https://news.example/{other}")


@pytest.mark.parametrize("url", ["javascript:alert(1)", "https://", "https://[bad/x", "ftp://a.example/x", "a b"])
def test_what_is_no_web_address(url):
    assert not is_web_url(url)


@given(st.text(alphabet="ab.:/?&=#%[]@ é-_amp", max_size=30))
def test_a_readers_address_leads_to_the_same_page(tail):
    if is_web_url(url := f"https://{tail}"):
        assert canonical_key(without_tracking(url)) == canonical_key(url)


@pytest.mark.parametrize(
    ("url", "title"),
    [
        ("https://news.example/2026/senate-passes-bill-4711.html", "Senate passes bill"),
        ("https://news.example/senate_passes_bill/story?id=7", "Senate passes bill"),
        ("https://news.example/about", None),
        ("https://news.example/events/town-hall-meeting-tonight", None),
        ("https://www.eventbrite.com/e/town-hall-meeting-tonight", None),
    ],
)
def test_titles_from_slugs(url, title):
    assert slug_title(url) == title


def test_after_a_whole_headline_only_what_may_choose_the_page_counts():
    page = "https://news.example/senate-passes-the-farm-bill"
    assert canonical_key(f"{page}?logged_out=true&il=0") == canonical_key(page)
    assert len({canonical_key(f"{page}?{query}") for query in ("", "page=2", "StoryID=1", "StoryID=2")}) == 4
