"""The app's pages, API and console, for a reader with a year of reading behind them."""

from collections.abc import Iterator
from functools import partial

from flask.testing import FlaskClient

from benchmarks.bench import Bench, Result, seconds
from recommender import times
from recommender.harvest import Harvest
from recommender.records import Feedback
from recommender.snapshots import Slot
from recommender.store import open_store
from recommender.web import create_app
from recommender.web.site import Site

REPEATS = 21
OPENS_A_DAY = 20
PATHS = ["/", "/trending", "/rising", "/latest", "/search?q=senate", "/interests", "/hidden", "/api/v1/feed"]
PATHS += ["/admin/", "/admin/tuning/preview?user=reader&d=0.3", "/admin/trends", "/admin/trends/life-spans", "/metrics"]


def pages(bench: Bench) -> Iterator[Result]:
    site = Site(bench.filled_home(), "latest")
    client, sizes, timings = _signed_in(site), [], []
    for hours in (720, 48):  # the default comes last, and so stays for the other benchmarks
        bench.run("settings", "front_page_hours", str(hours))
        bench.run("refresh", "--at", "latest")
        snapshot = Slot.of(bench.home, "latest").read()
        assert snapshot
        sizes.append(len(snapshot.recent.articles))
        timings.append([seconds(partial(_get, client, path), REPEATS) * 1000 for path in PATHS])
    site.ledger.settle()
    for path, many, usual in zip(PATHS, *timings, strict=True):
        yield Result(f"`GET {path}`", f"{usual:.0f} ms", f"{sizes[1]:,} candidates; {many:.0f} ms with {sizes[0]:,}")


def _signed_in(site: Site) -> FlaskClient:
    snapshot = Slot.of(site.home, "latest").read()
    assert snapshot
    client = create_app(site).test_client()
    with open_store(site.home.database) as store:
        account = store.accounts.add("reader", None, times.now(), is_administrator=True)
        store.accounts.set_author(account, snapshot.user_names[0])
        articles = list(store.articles)[::-2][: 365 * OPENS_A_DAY]
        opens = [
            Feedback(account.user, snapshot.at - 1 - number * times.DAY // OPENS_A_DAY, "open", article.url)
            for number, article in enumerate(articles)
        ]
        store.save(Harvest(feedback=opens), times.now())
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {store.credentials.issue('api', account, times.now())}"
        with client.session_transaction() as session:
            session["token"] = store.credentials.issue("session", account, times.now())
    return client


def _get(client: FlaskClient, path: str) -> None:
    if (status := client.get(path).status_code) != 200:
        raise SystemExit(f"{path} answered {status}.")
