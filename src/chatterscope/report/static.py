"""Draw figures as PNG and SVG files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib.dates
import matplotlib.path
import numpy as np
import shapely

from chatterscope.report.blocks import RAMP, Chart, Figure, Map, Series
from chatterscope.report.panels import MARGIN, Key, Legend, Panel, Scale, titled_sheet
from chatterscope.report.sheet import Sheet, rectangles, text_height, text_width, wrapped
from chatterscope.space.outline import wrap

_KM_PER_DEGREE = 111.32
_WIDTH = 540.0
_CHART_HEIGHT = 220.0
_BAR_HEIGHT = 12.0
_MAP_HEIGHT = 340.0
_SMALL_MAP = 170.0
_MANY_POINTS = 300


def save(figure: Figure, *paths: Path) -> None:
    (_map_sheet(figure) if isinstance(figure, Map) else _chart_sheet(figure)).save(paths)


def save_side_by_side(maps: Sequence[Map], path: Path) -> None:
    """Small maps of one extent and with one legend, for comparing at a glance."""
    columns = min(len(maps), 6 if len(maps) % 6 == 0 else 4)
    rows = -(-len(maps) // columns)
    boxes = np.array([figure.box for figure in maps])
    box = [*boxes[:, :2].min(0), *boxes[:, 2:].max(0)]
    across, up = _degrees(box, 3)
    width, height = _fitted(box, _SMALL_MAP, _SMALL_MAP)
    titles = [wrapped(figure.title, _SMALL_MAP) for figure in maps]
    step = _SMALL_MAP + MARGIN, height + max(map(text_height, titles)) + 2 * MARGIN
    legend = _map_legend(maps)
    left = MARGIN + up.width()
    sheet = Sheet(
        left + columns * step[0] + legend.width + MARGIN,
        max(rows * step[1] + across.height(), legend.height) + 2 * MARGIN,
    )
    for number, (figure, title) in enumerate(zip(maps, titles, strict=True)):
        row, column = divmod(number, columns)
        x, y = left + column * step[0], sheet.height - (row + 1) * step[1]
        sheet.text(x, y + height + text_height(title) - 3, title)
        # Only the outer maps have ticks.
        scales = (
            across if number + columns >= len(maps) else Scale(across.low, across.high),
            Scale(up.low, up.high) if column else up,
        )
        _draw_map(Panel(sheet, (x, y, x + width, y + height), *scales), figure)
    legend.draw(sheet, left + columns * step[0] - MARGIN, sheet.height - 2 * MARGIN)
    sheet.save([path])


def _chart_sheet(chart: Chart) -> Sheet:
    xs = [_numbers(series.x, chart.dates) for series in chart.series]
    rows = list(dict.fromkeys(str(y) for s in chart.series if s.kind == "bars" for y in s.y))
    if rows:
        across = Scale.of_numbers(*_span(xs, True), chart.x_label, lambda x: f"{abs(x):,.10g}")
        up = Scale.of_names(rows, chart.y_label)
    else:
        across = (Scale.of_days if chart.dates else Scale.of_numbers)(*_span(xs), chart.x_label)
        ys = [_numbers(series.y) for series in chart.series]
        up = Scale.of_numbers(*_span(ys, chart.dates), chart.y_label)
    keys = [Key(series.name, series.colour) for series in chart.series]
    legend = Legend(keys if len(keys) > 1 else [])
    left, bottom = MARGIN + up.width(), MARGIN + across.height()
    top = bottom + max(_CHART_HEIGHT - bottom, _BAR_HEIGHT * len(rows), legend.height)
    right = max(_WIDTH - legend.width - 2 * MARGIN, left + _WIDTH / 2)
    sheet = titled_sheet(chart.title, right + legend.width + 2 * MARGIN, top)
    panel = Panel(sheet, (left, bottom, right, top), across, up)
    for series, x in zip(chart.series, xs, strict=True):
        _draw_series(panel, series, panel.x(x))
    panel.draw_scales()
    legend.draw(sheet, right, top)
    return sheet


def _draw_series(panel: Panel, series: Series, x: np.ndarray) -> None:
    if series.kind == "bars":
        row = np.array([panel.up.names.index(str(name)) for name in series.y])
        bars = np.column_stack([panel.x(0 * row), panel.y(row + 0.4), x, panel.y(row - 0.4)])
        panel.sheet.fill(rectangles(bars[np.isfinite(x)]), series.colour)
    elif series.kind == "points":
        many = len(x) > _MANY_POINTS
        dots: Any = {"marker": "o", "markersize": 2.2 if many else 4.7, "markeredgewidth": 0}
        panel.sheet.line(x, panel.y(series.y), series.colour, ls="", rasterized=many, **dots)
    else:
        style = "steps-mid" if series.kind == "steps" else "default"
        marker = "." if len(x) < 40 else ""
        panel.sheet.line(x, panel.y(series.y), series.colour, 1.2, drawstyle=style, marker=marker)


def _numbers(values: Sequence[object], dates: bool = False) -> np.ndarray:
    if dates:
        return np.asarray(matplotlib.dates.date2num(np.array(values, "datetime64[h]")))
    return np.array(values, float)


def _span(parts: Sequence[np.ndarray], from_zero: bool = False) -> tuple[float, float]:
    """The range of the values, with a margin except at zero."""
    values = np.concatenate([np.zeros(int(from_zero)), *parts])
    values = values[np.isfinite(values)]
    low, high = (values.min(), values.max()) if len(values) else (0, 0)
    margin = 0.05 * (high - low) or 2
    return (0 if from_zero and low == 0 else low - margin), high + margin


def _map_sheet(figure: Map) -> Sheet:
    legend = _map_legend([figure])
    across, up = _degrees(figure.box, 7)
    left, bottom = MARGIN + up.width(), MARGIN + across.height()
    width, height = _fitted(figure.box, _WIDTH - left - legend.width - MARGIN, _MAP_HEIGHT)
    across, _ = _degrees(figure.box, int(np.clip(width // 55, 1, 5)))
    _, up = _degrees(figure.box, int(np.clip(height // 25, 1, 7)))
    left = max(left, MARGIN + up.width())
    top = bottom + max(height, legend.height)
    sheet = titled_sheet(figure.title, _WIDTH, top)
    _draw_map(Panel(sheet, (left, top - height, left + width, top), across, up), figure)
    legend.draw(sheet, left + width, top)
    return sheet


def _map_legend(maps: Sequence[Map]) -> Legend:
    keys = [Key(layer.name, layer.colour, layer.opacity) for m in maps for layer in m.layers]
    if len(maps) > 1:
        keys.sort(key=lambda key: RAMP.index(key.colour) if key.colour in RAMP else -1)
    return Legend(list(dict.fromkeys(keys)), maps[0].legend)


def _degrees(box: Sequence[float], most: int) -> tuple[Scale, Scale]:
    west, south, east, north = box
    return (
        Scale.of_numbers(west, east, "", lambda lon: f"{wrap(lon):.7g}°", most),
        Scale.of_numbers(south, north, "", "{:.7g}°".format, most),
    )


def _kilometres(box: Sequence[float]) -> np.ndarray:
    """A box's width and height."""
    west, south, east, north = box
    squeeze = np.cos(np.radians((south + north) / 2))
    return np.array([(east - west) * squeeze, north - south]) * _KM_PER_DEGREE


def _fitted(box: Sequence[float], width: float, height: float) -> np.ndarray:
    """The largest size within `width` and `height` that keeps the box's shape."""
    size = _kilometres(box)
    return size * min(width / size[0], height / size[1])


def _draw_map(panel: Panel, figure: Map) -> None:
    sheet, (left, bottom, right, _) = panel.sheet, panel.box
    for layer in figure.layers:
        seam = 0.3 if len(layer.shapes) < 500 else 0
        sheet.fill(_outlines(panel, layer.shapes), layer.colour, layer.opacity, seam, panel.box)
    for lon, lat, text in figure.labels:
        x, y, reach = float(panel.x(lon)), float(panel.y(lat)), text_width(text) / 2 + 1
        sheet.fill(rectangles([x - reach, y - 5.5, x + reach, y + 5.5]), "white")
        sheet.text(x, y, text, align="centre")
    panel.draw_scales(framed=True)

    width_km = _kilometres([panel.across.low, panel.up.low, panel.across.high, panel.up.high])[0]
    power = 10 ** np.floor(np.log10(width_km / 4))
    km = max(step * power for step in (1, 2, 5) if step * power <= width_km / 4)
    x, y = left + MARGIN, bottom + MARGIN
    sheet.line([x, x + km / width_km * (right - left)], [y, y], width=2, solid_capstyle="butt")
    sheet.text(x, y + 8, f"{km:g} km")


def _outlines(panel: Panel, shapes: np.ndarray) -> matplotlib.path.Path:
    rings = shapely.get_rings(shapely.orient_polygons(shapely.get_parts(shapes)))
    corners, ring = shapely.get_coordinates(rings, return_index=True)
    starts = np.diff(ring, prepend=-1) > 0
    path = matplotlib.path.Path
    placed = np.column_stack([panel.x(corners[:, 0]), panel.y(corners[:, 1])])
    return path(placed, np.where(starts, path.MOVETO, path.LINETO))
