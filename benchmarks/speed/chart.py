"""The chart of what an accepted round costs each server."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.speed.accepts import PEER, TARGET_CHECKS
from benchmarks.speed.bursts import Series

_OURS, _THEIRS, _INK = "#3f7fd0", "#e0894a", "#30343a"


def draw(results: Mapping[str, Series], connections: int, path: Path) -> None:
    figure = Figure(figsize=(9, 3.6), dpi=120, layout="constrained")
    figure.suptitle(f"An accepted Noku round at {connections} connections: medians, and each burst as a dot")
    cost, rate = figure.subplots(1, 2, sharey=True, width_ratios=(3, 2))
    colours = [_THEIRS if name == PEER else _OURS for name in results]
    for axes, name, style in ((cost, "checks", "{:.2f}"), (rate, "per_s", "{:,.0f}")):
        bars = axes.barh(list(results), [each.median(name) for each in results.values()], 0.62, color=colours)
        axes.bar_label(bars, fmt=style, label_type="center", color="white", fontweight="bold")
        for row, series in enumerate(results.values()):
            axes.scatter([getattr(burst, name) for burst in series], [row] * len(series), s=7, color=_INK)
        axes.spines[["top", "right"]].set_visible(False)
    for checks, label in ((1, "floor"), (TARGET_CHECKS, "target")):
        cost.axvline(checks, color=_INK, linestyle=":", linewidth=1, zorder=0)
        cost.text(checks, 1, label, transform=cost.get_xaxis_transform(), ha="center", va="bottom")
    cost.invert_yaxis()
    cost.set_xlabel("CPU in signature checks (less is better)")
    rate.set_xlabel("Rounds a second (more is better)")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, metadata={"Software": None})
