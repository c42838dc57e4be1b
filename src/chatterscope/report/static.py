"""Draw figures as PNG and SVG files."""

import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import matplotlib.dates
import matplotlib.figure
import matplotlib.path
import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.font_manager import get_font_names
from matplotlib.patches import Patch, PathPatch
from matplotlib.ticker import MaxNLocator

from chatterscope.report.blocks import Chart, Figure, Map

_KM_PER_DEGREE = 111.32
_STYLE: Any = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.formatter.useoffset": False,
    "axes.titlelocation": "left",
    "font.size": 9,
    "legend.frameon": False,
    "svg.hashsalt": "chatterscope",  # the same file on every run
    "text.parse_math": False,  # a user's $ stays a $
}
_OTHER_SCRIPTS = ("Noto Sans CJK SC", "Noto Sans Thai", "Noto Sans Devanagari", "Arial Unicode MS")


@contextmanager
def canvas(
    paths: Sequence[Path], width: float, height: float
) -> Iterator[matplotlib.figure.Figure]:
    """A figure in the house style, saved on leaving in the format of each path's suffix."""
    fonts = ["DejaVu Sans", *sorted(set(_OTHER_SCRIPTS) & set(get_font_names()))]
    with matplotlib.rc_context(_STYLE | {"font.family": fonts}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = matplotlib.figure.Figure((width, height), layout="constrained")
        yield figure
        for path in paths:
            figure.savefig(
                path, dpi=150, metadata={"Date": None} if path.suffix == ".svg" else None
            )
            figure.set_layout_engine("none")  # the first save has placed everything


def save(figure: Figure, *paths: Path) -> None:
    bars = [] if isinstance(figure, Map) else [s for s in figure.series if s.kind == "bars"]
    height = 5.4 if isinstance(figure, Map) else max(3.4, 1 + 0.17 * len(bars[0].y) if bars else 0)
    with canvas(paths, 7.5, height) as sheet:
        axes = sheet.subplots()
        axes.set_title(textwrap.fill(figure.title, 75))
        if isinstance(figure, Map):
            _draw_map(axes, figure)
        else:
            _draw_chart(axes, figure)


def save_side_by_side(maps: Sequence[Map], path: Path) -> None:
    """Small maps in one picture, for comparing at a glance."""
    columns = min(len(maps), 6 if len(maps) % 6 == 0 else 4)
    rows = -(-len(maps) // columns)
    with canvas([path], 2.6 * columns, 2.7 * rows) as sheet:
        for number, figure in enumerate(maps, 1):
            axes = sheet.add_subplot(rows, columns, number, xticks=[], yticks=[])
            axes.set_title(figure.title, fontsize=8)
            _fill_map(axes, figure)


def _draw_chart(axes: Axes, chart: Chart) -> None:
    handles: list[Any] = []
    for series in chart.series:
        x = np.array(series.x, "datetime64[D]" if chart.dates else float)
        colour = series.colour
        if series.kind == "bars":
            handles.append(axes.barh(series.y, x, color=colour))
            axes.set_ylim(len(series.y) - 0.4, -0.6)
            axes.xaxis.set_major_formatter(lambda value, _: f"{abs(value):g}")
        elif series.kind == "points":
            size = 5 if len(x) > 300 else 22
            handles.append(
                axes.scatter(x, series.y, size, colour, linewidths=0, rasterized=len(x) > 300)
            )
        else:
            style = "steps-mid" if series.kind == "steps" else "default"
            marker = "." if len(x) < 40 else ""
            handles += axes.plot(
                x, series.y, color=colour, drawstyle=style, marker=marker, linewidth=1.2
            )
    if chart.dates:
        locator = matplotlib.dates.AutoDateLocator(minticks=3, maxticks=9)
        axes.xaxis.set(
            major_locator=locator, major_formatter=matplotlib.dates.ConciseDateFormatter(locator)
        )
        axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))
    axes.set(xlabel=chart.x_label, ylabel=chart.y_label)
    if len(handles) > 1:
        axes.legend(
            handles, [s.name for s in chart.series], loc="upper left", bbox_to_anchor=(1, 1)
        )


def _fill_map(axes: Axes, figure: Map) -> float:
    """Draw the layers, and return the map's width in km."""
    west, south, east, north = figure.box
    for layer in figure.layers:
        edge = 0.3 if len(layer.shapes) < 500 else 0
        style = {"facecolor": layer.colour, "edgecolor": "white", "alpha": layer.opacity}
        axes.add_artist(PathPatch(_outlines(layer.shapes), linewidth=edge, **style))
    for lon, lat, text in figure.labels:
        axes.text(lon, lat, text, ha="center", va="center", bbox={"fc": "white", "lw": 0, "pad": 1})
    squeeze = np.cos(np.radians((south + north) / 2))
    axes.set(xlim=(west, east), ylim=(south, north), aspect=1 / squeeze)
    axes.spines[:].set(visible=True, color="#999999")
    return (east - west) * squeeze * _KM_PER_DEGREE


def _draw_map(axes: Axes, figure: Map) -> None:
    width_km = _fill_map(axes, figure)
    axes.xaxis.set_major_locator(MaxNLocator(5))
    axes.xaxis.set_major_formatter(lambda lon, _: f"{(lon + 180) % 360 - 180:.6g}°")
    axes.yaxis.set_major_formatter(lambda lat, _: f"{lat:.6g}°")

    scale = 10 ** np.floor(np.log10(width_km / 4))
    km = max(step * scale for step in (1, 2, 5) if step * scale <= width_km / 4)
    axes.plot(
        [0.04, 0.04 + km / width_km], [0.04, 0.04], "k", linewidth=2, transform=axes.transAxes
    )
    axes.text(0.04, 0.055, f"{km:g} km", transform=axes.transAxes)
    keys = [Patch(facecolor=layer.colour, alpha=layer.opacity) for layer in figure.layers]
    names = [textwrap.fill(layer.name, 26) for layer in figure.layers]
    place: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1), "alignment": "left"}
    axes.legend(keys, names, title=figure.legend, **place)


def _outlines(shapes: np.ndarray) -> matplotlib.path.Path:
    rings = shapely.get_rings(shapely.orient_polygons(shapely.get_parts(shapes)))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    starts = np.diff(ring, prepend=-1) > 0
    path = matplotlib.path.Path
    return path(corners, np.where(starts, path.MOVETO, path.LINETO))
