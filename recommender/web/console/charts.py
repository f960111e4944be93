"""Plotly's script, from the installed package, and figures for it. The page gives them their colours."""

from collections.abc import Mapping, Sequence
from html import escape
from importlib.metadata import version
from typing import Any

import numpy as np
from flask import Blueprint, Response

from profiles.arrays import Floats, Ints
from recommender import times

Figure = dict[str, Any]
Numbers = Floats | Ints | Sequence[float]

routes = Blueprint("charts", __name__)


@routes.get("/plotly.js")
def script() -> Response:
    from plotly.offline import get_plotlyjs

    keeping = {"Cache-Control": f"private, max-age={365 * times.DAY}, immutable"}
    return Response(get_plotlyjs(), mimetype="text/javascript", headers=keeping)


@routes.url_defaults
def _with_version(_endpoint: str, values: dict[str, Any]) -> None:
    values["v"] = version("plotly")


def trace(name: str, x: Numbers | Sequence[str], y: Numbers, **more: Any) -> Figure:
    # Plotly reads tags in a name, links among them.
    return {"name": escape(name, quote=False), "x": np.asarray(x).tolist(), "y": np.round(y, 3).tolist()} | more


def lines(x: Numbers | Sequence[str], series: Mapping[str, Numbers], across: str, up: str) -> Figure:
    return {
        "data": [trace(name, x, y, mode="lines" if len(x) > 1 else "markers") for name, y in series.items()],
        "layout": {
            "xaxis": {"title": {"text": across}},
            "yaxis": {"title": {"text": up}, "rangemode": "tozero"},
            "hovermode": "x unified",
        },
    }


def over_time(moments: Sequence[int], series: Mapping[str, Numbers], up: str, shaded_from: int | None = None) -> Figure:
    figure = lines([times.iso(moment) for moment in moments], series, "", up)
    if shaded_from is not None:
        span = {"x0": times.iso(shaded_from), "x1": times.iso(moments[-1]), "y0": 0, "y1": 1, "yref": "paper"}
        figure["layout"]["shapes"] = [span | {"fillcolor": "gray", "opacity": 0.15, "line": {"width": 0}}]
    return figure
