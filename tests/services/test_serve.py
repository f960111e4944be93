import json
import re
import socket
from http.client import HTTPConnection
from urllib.parse import urlencode

import pytest

from recommender import times
from tests.harness import article, eventually, get
from tests.web.visitors import PASSWORD

PUBLIC = "https://news.example/paper/"


def test_serve_starts_empty_and_keeps_itself_fresh(trendweave):
    trendweave.run("readers", "add", "ada", typing=PASSWORD)
    bearer = {"Authorization": f"Bearer {trendweave.run('readers', 'token', 'ada').stdout.strip()}"}
    with trendweave.serving("serve") as address:
        assert json.loads(get(f"{address}/api/v1/feed", **bearer)[1])["stories"] == []
        trendweave.load([article("just-in", published_at=times.iso(times.now() - 5))])
        eventually(lambda: "Just in" in get(f"{address}/api/v1/feed", **bearer)[1])
        status, page = get(address, Host="rebound.example")
        assert (status, "--public-url" in page) == (400, True)


def test_a_busy_port_is_named(trendweave):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in trendweave.refusal("serve", "--port", taken.getsockname()[1])


@pytest.mark.parametrize(
    "url", ["news.example", "ftp://news.example", "https://news.example/?a", "https://a@b.example"]
)
def test_a_public_url_must_be_one(trendweave, url):
    assert "is not like https://news.example" in trendweave.refusal("serve", "--public-url", url)


class Proxy:
    """Sends what a proxy that has ended TLS would, with the upstream's own address as the host."""

    def __init__(self, address):
        self._upstream, self.cookie, self._form_token = address.removeprefix("http://"), "", ""

    def send(self, url, form=None, reader="203.0.113.1", **headers):
        headers = {"Cookie": self.cookie.partition(";")[0], "X-Forwarded-For": f"198.51.100.9, {reader}"} | headers
        if form is not None:
            headers = {"Content-Type": "application/x-www-form-urlencoded", "Origin": "https://news.example"} | headers
            form = urlencode(form | {"csrf_token": self._form_token})
        connection = HTTPConnection(self._upstream)
        connection.request("GET" if form is None else "POST", url.removeprefix("https://news.example"), form, headers)
        reply = connection.getresponse()
        reply.text, self.cookie = reply.read().decode(), reply.getheader("Set-Cookie", self.cookie)
        connection.close()
        if token := re.search(r'name="csrf_token" value="(.+?)"', reply.text):
            self._form_token = token[1]
        return reply


def test_behind_a_reverse_proxy_with_tls(trendweave):
    with trendweave.serving("serve", "--public-url", PUBLIC) as address:
        proxy, link = Proxy(address), re.search(rf"{PUBLIC}join/\S+", trendweave.output.read_text())[0]
        assert 'href="/paper/static/' in proxy.send(link).text
        assert proxy.send(link, {"name": "ada", "password": PASSWORD}, Origin="https://other.example").status == 400
        joined = proxy.send(link, {"name": "ada", "password": PASSWORD})
        assert joined.getheader("Location").startswith("/paper/admin/")
        assert joined.getheader("Strict-Transport-Security")
        assert proxy.cookie.startswith("__Host-")
        assert {"Secure", "HttpOnly", "SameSite=Lax", "Path=/"} <= set(proxy.cookie.split("; "))

        proxy.send(f"{PUBLIC}account")
        forged = {"Host": "forged.example", "X-Forwarded-Host": "forged.example"}
        proxy.send(f"{PUBLIC}account/feed", {}, **forged)
        assert f'value="{PUBLIC}feeds/' in proxy.send(f"{PUBLIC}account").text
        assert trendweave.run("readers", "invite").stdout.startswith(f"{PUBLIC}join/")

        # Attempts are counted by the address that the proxy saw, not by the proxy's own or one that was claimed.
        guess = {"name": "nobody", "password": "wrong"}
        statuses = [proxy.send(f"{PUBLIC}sign-in", guess).status for _ in range(50)]
        assert statuses == [400] * 10 + [429] * 40
        right = {"name": "ada", "password": PASSWORD}
        assert proxy.send(f"{PUBLIC}sign-in", right).status == 429
        assert proxy.send(f"{PUBLIC}sign-in", right, reader="203.0.113.2").status == 303
