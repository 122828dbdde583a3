"""Matplotlib, which is imported only when something is plotted."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def labelled_axes(axes: Axes | None, across: str, up: str) -> Axes:
    """The given axes or new ones, with these labels."""
    if axes is None:
        from matplotlib import pyplot

        axes = pyplot.subplots()[1]
    axes.set(xlabel=across, ylabel=up)
    return axes
