"""Describe figures for Plotly, which `templates/figures.js` draws on both pages."""

from html import escape
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from chatterscope.report.blocks import Chart, Figure, Layer, Map, Series, cell_text
from chatterscope.space.outline import wrap


def plotly_script() -> Path:
    plotly = find_spec("plotly")
    assert plotly and plotly.origin
    return Path(plotly.origin).parent / "package_data" / "plotly.min.js"


def specification(figure: Figure) -> dict[str, Any]:
    return _map(figure) if isinstance(figure, Map) else _chart(figure)


def _plain(text: Any) -> str:
    """Plotly takes tags in any text for markup."""
    return escape(str(text), quote=False)


def _chart(chart: Chart) -> dict[str, Any]:
    bars = [series for series in chart.series if series.kind == "bars"]
    x_axis: dict[str, Any] = {
        "title": {"text": chart.x_label},
        "type": "date" if chart.dates else "linear",
    }
    y_axis: dict[str, Any] = {"title": {"text": chart.y_label}}
    y_axis |= {"type": "category", "autorange": "reversed"} if bars else {"rangemode": "tozero"}
    if all(series.kind == "points" for series in chart.series):  # a layout's axes mean nothing
        x_axis, y_axis = {"visible": False}, {"visible": False}
    height = 90 + 22 * len(bars[0].y) if bars else 300 if chart.dates else 400
    layout = {"xaxis": x_axis, "yaxis": y_axis, "height": height, "barmode": "relative"}
    return {"data": [_trace(series) for series in chart.series], "layout": layout}


def _trace(series: Series) -> dict[str, Any]:
    pairs = zip(series.x, series.y, strict=True)
    notes = series.notes or [f"{series.name}, {cell_text(x)}: {cell_text(y)}" for x, y in pairs]
    trace = {
        "x": list(series.x),
        "y": list(series.y),
        "hovertext": [*map(_plain, notes)],
        "hoverinfo": "text",
        "marker": {"color": series.colour},
    }
    if series.kind == "bars":
        return trace | {"type": "bar", "orientation": "h", "y": [*map(_plain, series.y)]}
    if series.kind == "points":
        size = 5 if len(series.x) > 300 else 9
        return trace | {"mode": "markers", "marker": {"color": series.colour, "size": size}}
    line = {
        "color": series.colour,
        "width": 1.5,
        "shape": "hvh" if series.kind == "steps" else "linear",
    }
    return trace | {"mode": "lines+markers" if len(series.x) < 40 else "lines", "line": line}


def _map(figure: Map) -> dict[str, Any]:
    """In degrees; the page projects them."""
    labels = [(lon, lat, _plain(text)) for lon, lat, text in figure.labels]
    return {"box": list(figure.box), "layers": [*map(_layer, figure.layers)], "labels": labels}


def _layer(layer: Layer) -> dict[str, Any]:
    rings = shapely.get_rings(shapely.orient_polygons(shapely.get_parts(layer.shapes)))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    outline = np.insert(
        corners.round(5).astype(object), np.flatnonzero(np.diff(ring)) + 1, np.array(None), 0
    )
    spots = shapely.get_coordinates(shapely.point_on_surface(layer.shapes[: len(layer.notes)]))
    places = zip(layer.notes, wrap(spots[:, 0]), spots[:, 1], strict=True)
    return {
        "colour": layer.colour,
        "opacity": layer.opacity,
        "outline": outline.T.tolist(),
        "spots": spots.round(5).T.tolist(),
        "notes": [
            _plain(note).replace("; ", "<br>") + f"<br>{lat:.3f}, {lon:.3f}"
            for note, lon, lat in places
        ],
    }
