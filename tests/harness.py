"""Drives Trendweave as its users do, with real files, processes and servers."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path
from urllib.error import HTTPError, URLError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from click.testing import CliRunner

from recommender.cli import main
from recommender.demo.community import invent
from recommender.demo.world import read_world
from recommender.home import Home
from recommender.records import exported
from recommender.times import HOUR, iso, seconds

NOW = "2026-06-09T16:00:00Z"
NOW_SECONDS = seconds(datetime.fromisoformat(NOW))
COMMAND = str(Path(sys.executable).with_name("trendweave"))


def ago(hours):
    return iso(NOW_SECONDS - round(hours * HOUR))


def post(author, text, hours_ago=1, **fields):
    return {"author": author, "created_at": ago(hours_ago), "text": text} | fields


def article(slug, title=None, hours_ago=1, **fields):
    title = title or slug.replace("-", " ").capitalize()
    return {"url": f"https://news.example/{slug}", "title": title, "published_at": ago(hours_ago)} | fields


def feedback(user, action, target, hours_ago=1, **fields):
    return {"user": user, "at": ago(hours_ago), "action": action, "target": target} | fields


@cache
def demo_records():
    posts, articles = invent(read_world(), NOW_SECONDS)
    return [exported(record) for record in [*articles, *posts]]


def dated(record):
    return record.get("created_at") or record["published_at"]


class Trendweave:
    def __init__(self, folder, within=()):
        """`within` stands before each command that gets a process of its own."""
        self.folder, self.within = folder, within
        self.home = Home(folder / "home")
        self._files = count()
        folder.mkdir(exist_ok=True)

    def attempt(self, *words, typing=None):
        return CliRunner().invoke(main, self._words(words), typing, catch_exceptions=False)

    def run(self, *words, typing=None):
        result = self.attempt(*words, typing=typing)
        assert result.exit_code == 0, result.stderr
        return result

    def refusal(self, *words):
        """The message of a command that must fail."""
        result = self.attempt(*words)
        assert result.exit_code != 0, result.output
        return result.stderr

    def ask(self, *words):
        return [json.loads(line) for line in self.run(*words, "--json").stdout.splitlines()]

    def file(self, content, suffix=".jsonl"):
        """From bytes, text or a list of records."""
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        path = self.folder / f"input-{next(self._files)}{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def load(self, records):
        return self.run("import", self.file(records))

    def rank(self, articles, users, *options, at=NOW):
        """Each user's scores by URL, best first."""
        names = self.file("\n".join(users), ".txt")
        answers = self.ask("rank", self.file(articles), "--users", names, "--at", at, *options)
        return {a["user"]: {item["url"]: item["score"] for item in a["items"]} for a in answers}

    @contextmanager
    def process(self, *words, cwd=None):
        """Yields a running command, with its output in `log`."""
        log = self.folder / f"output-{next(self._files)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self.within, COMMAND, *self._words(words)],
                stdout=output,
                stderr=output,
                cwd=cwd,
                start_new_session=True,
            )
        process.log = log
        try:
            yield process
        finally:
            process.terminate()
            process.wait(30)

    @contextmanager
    def serving(self, *words):
        """Yields the address of `serve` or `demo`, once it is ready."""
        with self.process(*words, "--port", 0) as process:
            address = eventually(lambda: re.search(r"http://\S+:\d+", process.log.read_text()))[0]
            eventually(lambda: get(f"{address}/healthz")[0] == 200)
            self.server, self.output = process, process.log
            yield address

    def _words(self, words):
        return ["--home", str(self.home.path), *map(str, words)]


def eventually(check, patience=60):
    deadline = time.monotonic() + patience
    while not (result := check()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def get(url, **headers):
    """The status, or None if nothing listens, and the body."""
    try:
        with build_opener(ProxyHandler({})).open(Request(url, headers=headers)) as response:
            return response.status, response.read().decode()
    except HTTPError as error:
        return error.code, error.read().decode()
    except (URLError, ConnectionError):
        return None, ""


def program(name):
    return shutil.which(name) or _do_without(name)


def mounting(folder, megabytes):
    """Words to put before a command, so that it alone sees an empty disk of that size at the folder."""
    words = [program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*words, "true"], capture_output=True).returncode:
        _do_without("user namespaces")
    return [*words, "sh", "-c", f'mount -t tmpfs -o size={megabytes}m none "$0" && exec "$@"', str(folder)]


def _do_without(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"this machine has no {what}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def redis_server(folder, port=None):
    port, log = port or free_port(), folder / "redis.log"
    words = [program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with log.open("w") as output, subprocess.Popen(words, stdout=output, cwd=folder) as server:
        try:
            eventually(lambda: "Ready to accept" in log.read_text())
            yield f"redis://127.0.0.1:{port}/0"
        finally:
            server.terminate()


@contextmanager
def browser_page(**context):
    from playwright.sync_api import sync_playwright

    chromium = program("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(**context)
        page.set_default_timeout(15_000)
        yield page
        browser.close()
