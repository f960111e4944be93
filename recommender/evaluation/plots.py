"""The report's plots, as SVG."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from matplotlib import colormaps, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from profiles.arrays import Floats
from recommender.evaluation.contenders import Sweep
from recommender.evaluation.scoreboard import Result

COLOURS = ("#1f5f8b", "#d98324", "#5c8d5a", "#8a5a9e")


def plot(sweep: Sweep | None, results: Sequence[Result]) -> bytes:
    """Of one pool's results."""
    with rc_context({"axes.spines.top": False, "axes.spines.right": False, "font.size": 9, "svg.hashsalt": "0"}):
        figure = Figure(
            figsize=(7.5, 3.4 if sweep not in (None, "signals") else 1 + len(results) / 4), layout="constrained"
        )
        draw = {None: _strategies, "weighting": _weightings, "profile": _profiles, "d-k": _dial, "signals": _ablation}
        draw[sweep](figure.subplots(), results)
        figure.savefig(image := BytesIO(), format="svg", metadata={"Date": None, "Creator": None})
    return image.getvalue()


def _strategies(axes: Axes, results: Sequence[Result]) -> None:
    colours = [COLOURS[0] if result.contender.settings else "#aaa" for result in results]
    means, errors = _with_errors(results, "MRR")
    axes.barh([result.contender.name for result in results], means, xerr=errors, color=colours)
    axes.invert_yaxis()
    axes.set_xlabel("MRR")


def _weightings(axes: Axes, results: Sequence[Result]) -> None:
    metrics = ["MRR", *(metric for metric in results[0].means if metric.startswith("S@"))]
    shown = ["MRR", "S@5" if "S@5" in metrics else metrics[-1]]
    _grouped(
        axes, [result.contender.varied["weighting"] for result in results], {m: _with_errors(results, m) for m in shown}
    )


def _profiles(axes: Axes, results: Sequence[Result]) -> None:
    kinds = list(dict.fromkeys(result.contender.varied["kind"] for result in results))
    strategies = dict.fromkeys(result.contender.strategy for result in results)
    _grouped(
        axes, kinds, {s: _with_errors([r for r in results if r.contender.strategy == s], "MRR") for s in strategies}
    )
    axes.set_ylabel("MRR")


def _dial(axes: Axes, results: Sequence[Result]) -> None:
    cuts = list(dict.fromkeys(result.contender.varied["k"] for result in results))
    axes.set_prop_cycle(color=colormaps["viridis"](np.linspace(0, 0.9, len(cuts))))
    for k in cuts:
        own = [result for result in results if result.contender.varied["k"] == k]
        axes.plot([r.contender.varied["d"] for r in own], [r.means["MRR"] for r in own], marker=".", label=f"k = {k}")
    axes.set(xlabel="d, from everyone's trends to the user's own interests", ylabel="MRR")
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def _ablation(axes: Axes, results: Sequence[Result]) -> None:
    without = sorted(results[1:], key=lambda result: -result.gain)
    gains = np.array([r.gain for r in without])
    intervals = np.array([r.gain_interval or (r.gain, r.gain) for r in without])
    axes.barh([r.contender.varied["without"] for r in without], gains, xerr=abs(intervals.T - gains), color=COLOURS[0])
    axes.axvline(0, color="black", linewidth=0.6)
    axes.set_xlabel("Change in MRR without the signal")


def _grouped(axes: Axes, groups: list[str], series: dict[str, tuple[Floats, Floats]]) -> None:
    width, middles = 0.8 / len(series), np.arange(len(groups))
    for number, (label, (means, errors)) in enumerate(series.items()):
        axes.bar(middles - 0.4 + (number + 0.5) * width, means, width, yerr=errors, label=label, color=COLOURS[number])
    axes.set_xticks(middles, groups)
    axes.legend(frameon=False, loc="center left", bbox_to_anchor=(1, 0.5))


def _with_errors(results: Sequence[Result], metric: str) -> tuple[Floats, Floats]:
    means = np.array([result.means[metric] for result in results])
    return means, abs(np.array([r.intervals[metric] or (r.means[metric],) * 2 for r in results]).T - means)
