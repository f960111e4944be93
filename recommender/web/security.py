"""What every request must pass, and what every response carries.

A route of the console is for administrators, and any other for readers, unless it is marked.
"""

import re
from base64 import b64encode
from collections.abc import Callable
from datetime import timedelta
from hashlib import sha256
from typing import Any, TypeVar

from flask import Flask, Response, abort, current_app, request, url_for
from flask_wtf.csrf import CSRFProtect
from werkzeug.exceptions import Unauthorized

from recommender.store import open_store
from recommender.store.credentials import LIFETIMES
from recommender.web.site import Site
from recommender.web.visit import visit

View = TypeVar("View", bound=Callable[..., Any])

CONSOLE = "admin"
LARGEST_FORM = 100_000  # bytes
# Plotly adds an empty style element, and then its rules by script. Its sheet for maps is refused, and not needed.
_EMPTY_SHEET = f"'sha256-{b64encode(sha256().digest()).decode()}'"
_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' {_EMPTY_SHEET}; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_LOCAL_PATH = re.compile(r"/(?!/)[!-\[\]-~]*")  # browsers take a backslash for a slash, and drop tabs


def _marking(**marks: object) -> Callable[[View], View]:
    def mark(view: View) -> View:
        vars(view).update(marks)
        return view

    return mark


def for_anyone(view: View) -> View:
    return _marking(audience="anyone")(view)


def for_administrators(view: View) -> View:
    return _marking(audience="administrators")(view)


def taking_up_to(size: int) -> Callable[[View], View]:
    return _marking(largest_body=size)


def local_path(wanted: str | None) -> str:
    """Where to go next: never to another site."""
    return wanted if wanted and _LOCAL_PATH.fullmatch(wanted) else url_for("reading.for_you")


def protect(app: Flask, site: Site) -> None:
    with open_store(site.home.database) as store:
        secret = store.identity.secret()
    over_tls = (site.public_url or "").startswith("https:")
    app.config.update(
        SECRET_KEY=secret,
        # Browsers send a host's cookies to all its ports, and the demo may run beside a real site.
        SESSION_COOKIE_NAME=f"{'__Host-' if over_tls else ''}trendweave-{sha256(secret).hexdigest()[:6]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=over_tls,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(seconds=LIFETIMES["session"]),
        WTF_CSRF_CHECK_DEFAULT=False,
        WTF_CSRF_SSL_STRICT=False,  # the origin is checked instead of the referrer, which a browser may withhold
        WTF_CSRF_TIME_LIMIT=None,  # a front page stays open overnight
    )
    CSRFProtect(app)
    app.before_request(_admit)
    app.after_request(_with_safe_headers)


def _admit() -> None:
    if request.endpoint in (None, "static"):
        return
    view = current_app.view_functions[request.endpoint]
    audience = getattr(view, "audience", "administrators" if CONSOLE in request.blueprints else "readers")
    if audience != "anyone" and visit.visitor is None:
        raise Unauthorized(
            "That is no API token, or it was revoked."
            if request.authorization
            else "Send an API token, as in: Authorization: Bearer TOKEN"
        )
    if audience == "administrators" and not visit.account.is_administrator:
        abort(403, "This is for administrators.")
    request.max_content_length = getattr(view, "largest_body", LARGEST_FORM)
    if request.method in ("GET", "HEAD", "OPTIONS"):
        return
    if visit.visitor:
        visit.site.rates.count_change(visit.visitor)
    if not visit.is_api:
        if request.origin not in (None, "null", f"{request.scheme}://{request.host}"):
            abort(400, "This form came from another address. Behind a reverse proxy, `serve` needs --public-url.")
        current_app.extensions["csrf"].protect()


def _with_safe_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "private, no-cache")
    if current_app.config["SESSION_COOKIE_SECURE"]:
        response.headers["Strict-Transport-Security"] = "max-age=31536000"
    return response
