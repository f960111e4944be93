"""The WSGI server."""

import logging
import socket
from collections.abc import Iterable
from ipaddress import ip_address
from urllib.parse import urlsplit
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import waitress
from flask import Flask, abort, request

from recommender.errors import TrendweaveError
from recommender.sources.uploads import LARGEST_UPLOAD

THREADS = 8
LARGEST_BODY = LARGEST_UPLOAD + 1_000_000  # with the rest of its form


class Server:
    """Takes its port at once, so that a busy one is reported before any work starts."""

    def __init__(self, host: str, port: int) -> None:
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            self._socket = socket.create_server((host, port), family=family)
        except OSError as error:
            cause = str(error.strerror).partition(" (")[0]
            raise TrendweaveError(f"Cannot listen on {host}, port {port}: {cause}.") from error
        bound_host, bound_port = self._socket.getsockname()[:2]
        self.on_loopback = _is_loopback(bound_host)
        name = socket.gethostname() if ip_address(bound_host).is_unspecified else host
        self.address = f"http://{f'[{name}]' if ':' in name else name}:{bound_port}/"

    def run(self, app: Flask, public_url: str | None, proxy: str) -> None:
        """Until the process is interrupted. Of a proxy's headers, only the reader's address is believed."""
        options = {"threads": THREADS, "ident": "Trendweave", "max_request_body_size": LARGEST_BODY}
        if public_url:
            public = urlsplit(public_url)
            options |= {"url_scheme": public.scheme, "url_prefix": public.path.rstrip("/")}
            options |= {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for"}
        elif self.on_loopback:
            app.before_request_funcs.setdefault(None, []).insert(0, _refuse_other_names)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        served = _known_as(urlsplit(public_url).netloc, app) if public_url else app
        waitress.create_server(served, sockets=[self._socket], **options).run()


def _known_as(host: str, app: WSGIApplication) -> WSGIApplication:
    """Proxies differ in what they make of the Host header, and links must not depend on it."""

    def renamed(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        return app(environ | {"HTTP_HOST": host}, start_response)

    return renamed


def _refuse_other_names() -> None:
    # Otherwise any web page could point its own name at 127.0.0.1, and read this site.
    if not _is_loopback(urlsplit(f"//{request.host}").hostname or ""):
        abort(400, "This server answers only as localhost. Behind a reverse proxy, `serve` needs --public-url.")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
