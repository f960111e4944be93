"""Small installations, played through ten days of the demo's world."""

from datetime import datetime
from functools import partial

from aiohttp.web import Response

from recommender.snapshots import Slot
from recommender.times import DAY, HOUR, iso, seconds
from tests.harness import NOW_SECONDS, dated, demo_records
from tests.live.servers import Jetstream, rss


def when(record):
    return seconds(datetime.fromisoformat(dated(record)))


def subscribe_to_every_outlet(live, web):
    articles = sorted((record for record in demo_records() if "url" in record), key=when, reverse=True)

    def feed(outlet, _):
        listed = [a for a in articles if a["source"] == outlet and when(a) < live.now][:20]
        return Response(text=rss(*((a["title"], a["url"], when(a)) for a in listed)))

    live.now -= 10 * DAY
    for number, outlet in enumerate(sorted({article["source"] for article in articles})):
        web.routes[f"/{number}"] = partial(feed, outlet)
        live.add(f"{web.url}/{number}")


def morning_paper(live):
    at = iso(live.now + 1)
    trends = [row["concept"] for row in live.trendweave.ask("trends", "--at", at, "--top", 5)]
    cards = live.trendweave.ask("feed", "--at", at)
    assert len({card["title"] for card in cards}) == 20
    assert all(iso(live.now - 2 * DAY) <= card["published_at"] <= at and card["reasons"] for card in cards)
    return trends, " ".join(card["title"] for card in cards[:5])


def test_with_only_feeds(live, web):
    subscribe_to_every_outlet(live, web)
    days = []
    for _ in range(10):
        for _ in range(4):
            live.collect(after=6 * HOUR)
        days.append(morning_paper(live))
    assert all(trends for trends, _ in days)
    assert [n for n, (trends, _) in enumerate(days) if "Sable Bridge" in trends] == [5]
    assert "Storm Ondine" in days[-1][0]
    assert sum(name in days[-1][1] for name in days[-1][0]) >= 2


def test_with_a_machine_that_is_off_every_night(live, web):
    subscribe_to_every_outlet(live, web)
    stream = Jetstream(web, lambda: live.now)
    for post in sorted((record for record in demo_records() if "author" in record), key=when):
        stream.post(post["author"], when(post), post["text"].split()[-1] if "://" in post["text"] else None)
    stream.live_from = live.now
    live.store.settings.change({"stream_sharers": 1_000}, "a test")
    live.add(stream.url)
    live.collect()
    for _ in range(10):
        for hours in (14, 5, 5):
            live.collect(after=hours * HOUR)
        trends, top_five = morning_paper(live)
        assert trends
    assert "Storm Ondine" in trends
    assert sum(name in top_five for name in trends) >= 2
    outlook = Slot.of(live.trendweave.home, NOW_SECONDS + 1).read().outlook
    assert outlook.scale == "stream"
    assert outlook.settled.sum() > 250
