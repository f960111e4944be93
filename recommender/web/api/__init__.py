"""The JSON API. flask-smorest validates requests, and writes the OpenAPI document from the same schemas."""

from typing import Any

import msgspec
from flask import Flask, Response, request
from flask.json.provider import DefaultJSONProvider
from flask.typing import ResponseReturnValue
from flask_smorest import Api

from recommender.web.api import community, reader
from recommender.web.api.schemas import Error
from recommender.web.security import for_anyone

ROOT = "/api/v1"


class _Api(Api):  # type: ignore[misc]
    ERROR_SCHEMA = Error


class _Json(DefaultJSONProvider):
    def response(self, *values: Any, **fields: Any) -> Response:
        """Ten times as fast as with `json`."""
        return Response(msgspec.json.encode(self._prepare_response_obj(values, fields)), mimetype=self.mimetype)


def register(app: Flask) -> None:
    app.json = _Json(app)
    bearer = {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
    api = _Api(
        app,
        spec_kwargs={
            "title": "Trendweave",
            "version": "1",
            "openapi_version": "3.1.0",
            "security": [{"token": []}],
            "components": bearer,
        },
    )
    for part in (reader, community):
        api.register_blueprint(part.routes, url_prefix=ROOT)

    @app.get(f"{ROOT}/openapi.json")
    @for_anyone
    def openapi() -> ResponseReturnValue:
        return api.spec.to_dict() | {"servers": [{"url": request.script_root or "/"}]}
