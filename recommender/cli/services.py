"""`serve`, `demo` and `worker`: the commands that keep running."""

import gc
import signal
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click
from filelock import FileLock

from recommender import times
from recommender.cli import options
from recommender.cli.installation import Installation, pass_installation
from recommender.cli.output import say, warn
from recommender.errors import TrendweaveError
from recommender.home import Home
from recommender.logs import log
from recommender.store import open_store
from recommender.times import Moment
from recommender.urls import is_web_url

if TYPE_CHECKING:
    from recommender.web.site import Site

LOOPBACK = "127.0.0.1"
_port = click.option(
    "--port", type=click.IntRange(0, 65535), default=8040, show_default=True, help="0 takes any free one."
)


def _public_url(_context: click.Context, _option: click.Parameter, given: str | None) -> str | None:
    if given and not (is_web_url(given) and given.isascii() and not set(given) & set("?#@")):
        raise click.BadParameter(f"{given!r} is not like https://news.example.")
    if not given:
        return None
    parts = urlsplit(given)
    return f"{parts.scheme}://{parts.netloc.lower()}{parts.path.rstrip('/')}/"


@click.command()
@click.option("--host", default=LOOPBACK, show_default=True, help="The address to listen on.")
@_port
@click.option(
    "--public-url",
    metavar="URL",
    envvar="TRENDWEAVE_PUBLIC_URL",
    show_envvar=True,
    callback=_public_url,
    help="Where readers reach the site through a reverse proxy.",
)
@click.option("--proxy", metavar="ADDRESS", default=LOOPBACK, show_default=True, help="That proxy's own IP address.")
@options.at
@pass_installation
def serve(installation: Installation, host: str, port: int, public_url: str | None, proxy: str, moment: Moment) -> None:
    """Serve the readers' app and the API. In the background, collect from the sources and refresh."""
    from recommender.web.site import Site
    from tasks.mailroom import Mailroom

    if installation.redis_url:
        Mailroom(installation.redis_url)  # refuses a malformed URL; a Redis that is down must not keep readers waiting
    _serve(Site(installation.home, moment, public_url=public_url), installation.redis_url, host, port, proxy)


@click.command()
@_port
def demo(port: int) -> None:
    """Serve an invented community, from a temporary home of its own."""
    from recommender.demo import fill_with_demo
    from recommender.pipeline.refresher import Refresher
    from recommender.pipeline.runner import LocalRunner
    from recommender.web.site import Site

    _stop_cleanly_when_terminated()
    with TemporaryDirectory(prefix="trendweave-demo-") as folder:
        home = Home(Path(folder))
        warn("Inventing a community and learning its tastes…")
        with open_store(home.database) as store:
            fill_with_demo(store, times.now())
            Refresher(home, LocalRunner()).refresh(store, "now")
        say(f"While the demo runs, commands work on it too: trendweave --home {folder} trends")
        _serve(Site(home, invented=True), None, LOOPBACK, port, LOOPBACK)


@click.command()
@click.option("--concurrency", type=click.IntRange(min=1), help="Tasks at a time.  [default: one for each core]")
@pass_installation
def worker(installation: Installation, concurrency: int | None) -> None:
    """Fetch feeds, refresh and evaluate for the home that uses the same Redis."""
    from tasks.worker import work

    if not installation.redis_url:
        raise TrendweaveError(
            "A worker needs Redis: set TRENDWEAVE_REDIS_URL, or run `trendweave --redis URL worker`. "
            "Without Redis, `serve` and `refresh` do the work themselves."
        )
    sys.exit(work(installation.redis_url, concurrency))


def _serve(site: "Site", redis_url: str | None, host: str, port: int, proxy: str) -> None:
    from recommender.web import create_app
    from recommender.web.server import Server
    from tasks.background import in_background
    from tasks.jobs import do_next_job
    from tasks.schedule import keep_collecting, keep_fresh

    app, server = create_app(site), Server(host, port)
    address = site.public_url or server.address
    if not (server.on_loopback or address.startswith("https:")):
        log.warning(
            "Passwords cross the network unencrypted. Serve through a reverse proxy with TLS, and give --public-url."
        )
    with open_store(site.home.database) as store:
        store.identity.note_serving(address, site.moment)
        first_run = None if store.accounts.has_administrator() else store.credentials.issue_first_run(times.now())
    _stop_cleanly_when_terminated()
    served = FileLock(site.home.serve_lock, thread_local=False)
    threading.Thread(target=served.acquire, daemon=True).start()  # another `serve` may have it for now
    with ExitStack() as running:
        running.callback(site.ledger.settle)
        running.enter_context(in_background(keep_fresh, site.home, site.moment, redis_url))
        running.enter_context(in_background(do_next_job, site.home, site.moment, redis_url))
        if site.collects:
            running.enter_context(in_background(keep_collecting, site.home, redis_url))
        behind = f", behind {site.public_url}" if site.public_url else ""
        say(f"Trendweave is at {server.address}{behind}  (Ctrl-C stops it)")
        if first_run:
            say("To create the administrator, open this link. It works once.", f"{address}join/{first_run}")
        gc.freeze()
        site.watch()
        server.run(app, site.public_url, proxy)


def _stop_cleanly_when_terminated() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())


COMMANDS = [serve, demo, worker]
