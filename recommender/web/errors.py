"""Every failure becomes a page or, in the API, JSON of one shape."""

from typing import Any

from flask import Flask, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from werkzeug import exceptions
from werkzeug.exceptions import HTTPException

from recommender.errors import TrendweaveError
from recommender.logs import log
from recommender.store.database import StoreError
from recommender.web.security import local_path
from recommender.web.site import NotReadyError
from recommender.web.templating import here
from recommender.web.visit import visit

LONGEST_COMPLAINT = 500


def register(app: Flask) -> None:
    app.register_error_handler(HTTPException, _refused)
    app.register_error_handler(TrendweaveError, _bad_input)
    app.register_error_handler(NotReadyError, _not_ready)
    app.register_error_handler(StoreError, _cannot_store)
    app.register_error_handler(OSError, _cannot_store)


def _refused(error: HTTPException) -> ResponseReturnValue:
    code, message = error.code or 500, _message(error)
    headers = {name: value for name, value in error.get_headers() if name != "Content-Type"}
    if visit.is_api:
        faults = dict(_flattened(getattr(error, "data", {}).get("messages", {})))
        message = " ".join(f"{place}: {fault}" for place, fault in list(faults.items())[:3]) or message
        body = {"code": code, "status": error.name, "message": message, "errors": faults}
        return body, code, headers | ({"WWW-Authenticate": "Bearer"} if code == 401 else {})
    if code == 401:
        returns = request.method == "GET" and request.path != "/"
        return redirect(url_for("entrance.sign_in", next=here() if returns else None), 303)
    return render_template("message.html", heading=error.name.capitalize(), message=message), code, headers


def _message(error: HTTPException) -> str:
    if isinstance(error, CSRFError):
        return "This form has expired, or cookies are switched off. Go back, reload the page and try again."
    if isinstance(error, exceptions.RequestEntityTooLarge) and request.max_content_length:
        return f"That is too large: the limit is {request.max_content_length:,} bytes."
    if error.description == exceptions.NotFound.description:
        return "There is nothing at this address."
    return error.description or error.name


def _flattened(messages: Any, place: str = "") -> list[tuple[str, str]]:
    """From marshmallow's nested faults to pairs such as ("json.articles.0.url", "Missing data")."""
    if not isinstance(messages, dict):
        return [(place, " ".join(map(str, messages)))]
    return [pair for name, own in messages.items() for pair in _flattened(own, f"{place}.{name}".removeprefix("."))]


def _bad_input(error: TrendweaveError) -> ResponseReturnValue:
    if isinstance(error.__cause__, StoreError):
        return _cannot_store(error)
    if visit.is_api or request.method != "POST":
        return _refused(exceptions.UnprocessableEntity(str(error)))
    complain(error)
    return redirect(local_path(request.form.get("next")), 303)


def complain(error: TrendweaveError) -> None:
    """On the next page. The message waits in a cookie, which has little room."""
    flash(str(error)[:LONGEST_COMPLAINT], "fault")


def _not_ready(_: NotReadyError) -> ResponseReturnValue:
    message = "Trendweave is reading what is stored."
    if visit.is_api:
        return _refused(exceptions.ServiceUnavailable(message, retry_after=2))
    page = render_template(
        "message.html", heading="The first edition is on its way", message=f"{message} This page reloads by itself."
    )
    return page, 503, {"Refresh": "2", "Retry-After": "2"}


def _cannot_store(error: Exception) -> ResponseReturnValue:
    log.error("A request failed: %s", error)
    visit.visitor = None  # the page must not need the database
    return _refused(exceptions.ServiceUnavailable("The site cannot use its disk just now. Nothing was changed."))
