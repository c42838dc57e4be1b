"""A page to draw on, in points from its lower left corner, and to save as PNG or SVG.

Matplotlib's axes, legends and layout engines measure every text many times over, which costs
several times what the drawing does. So things are placed here, and Matplotlib only renders them.
"""

import struct
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, Literal

import matplotlib
import matplotlib.path
import numpy as np
from isal import isal_zlib
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import FigureCanvasAgg, RendererAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch
from matplotlib.transforms import Affine2D, Transform

from chatterscope.report.fonts import fonts_for

TEXT_SIZE = 9.0
LEADING = 1.3  # the height of a line, in text sizes
Align = Literal["left", "centre", "right"]
_DPI = 150
_BASELINE = 0.33  # below the middle of a line, in text sizes
_STYLE: Any = {"svg.hashsalt": "chatterscope"}  # the same file on every run


class Sheet:
    def __init__(self, width: float, height: float) -> None:
        self.width, self.height = width, height
        self._figure = Figure((width / 72, height / 72), _DPI)
        self._figure.set_layout_engine("none")
        self._inches = Affine2D().scale(1 / 72)
        self.points = self._inches + self._figure.dpi_scale_trans
        self._missing_scripts: set[str] = set()

    def text(
        self,
        x: float,
        y: float,
        text: str,
        size: float = TEXT_SIZE,
        align: Align = "left",
        colour: str = "black",
        upright: bool = False,
    ) -> None:
        """Lines of text, the middle of the first at `y`. Upright text reads from the bottom up."""
        for number, line in enumerate(text.splitlines()):
            self._missing_scripts |= fonts_for(line).missing
            share = {"left": 0, "centre": 0.5, "right": 1}[align]
            along = -share * text_width(line, size) if share else 0
            down = (_BASELINE + number * LEADING) * size
            start = (x + down, y + along) if upright else (x + along, y - down)
            self._add(_TextLine(start, line, _font(line, size), colour, 90 * upright), self.points)

    def line(self, x: Any, y: Any, colour: str = "black", width: float = 0.8, **style: Any) -> None:
        """A line that breaks at each NaN. `style` is as for Matplotlib's `Line2D`."""
        self._add(Line2D(x, y, linewidth=width, color=colour, **style), self.points)

    def fill(
        self,
        outline: matplotlib.path.Path,
        colour: str,
        opacity: float = 1,
        seam: float = 0,
        within: Sequence[float] | None = None,
    ) -> None:
        """Shapes with white seams, cut to the left, bottom, right and top of `within`."""
        patch = PathPatch(outline, fc=colour, ec="white", alpha=opacity, linewidth=seam)
        if within is not None:
            patch.set_clip_path(rectangles([within]), self.points)
        self._add(patch, self.points)

    def save(self, paths: Sequence[Path]) -> None:
        """Write the sheet in the format of each path's suffix."""
        if self._missing_scripts:
            self._explain_boxes()
        with matplotlib.rc_context(_STYLE), _boxes_allowed():
            for path in paths:
                if path.suffix == ".png":
                    canvas = FigureCanvasAgg(self._figure)
                    canvas.draw()
                    path.write_bytes(_png(np.asarray(canvas.buffer_rgba())))
                else:
                    undated = {"Date": None} if path.suffix == ".svg" else None
                    self._figure.savefig(path, dpi=_DPI, metadata=undated)

    def _add(self, artist: Artist, transform: Transform) -> None:
        artist.set_transform(transform)
        artist.set_zorder(1)  # later things lie on top
        self._figure.add_artist(artist)

    def _explain_boxes(self) -> None:
        notice = wrapped(
            f"A font is missing for {', '.join(sorted(self._missing_scripts))}, drawn here as "
            "boxes. Install one, such as Noto, then delete this figure's folder and run again.",
            self.width - 16,
        )
        room = text_height(notice) + 6
        self._inches.translate(0, room / 72)
        self._figure.set_size_inches(self.width / 72, (self.height + room) / 72)
        self.text(8, -7, notice, colour="#b00020")


def rectangles(boxes: Any) -> matplotlib.path.Path:
    """The outline of boxes, each given as left, bottom, right and top."""
    corners = np.reshape(boxes, (-1, 4))[:, [[0, 1], [2, 1], [2, 3], [0, 3]]]
    return matplotlib.path.Path.make_compound_path_from_polys(corners)


def text_width(text: str, size: float = TEXT_SIZE) -> float:
    return max((_line_width(line, size) for line in text.splitlines()), default=0)


def text_height(text: str, size: float = TEXT_SIZE) -> float:
    return len(text.splitlines()) * LEADING * size


def wrapped(text: str, width: float, size: float = TEXT_SIZE) -> str:
    """The text in lines that fit the `width`."""
    lines, letters = text, len(text)
    while letters > 1 and (widest := text_width(lines, size)) > width:
        letters = max(min(letters - 1, int(letters * width / widest)), 1)
        lines = textwrap.fill(text, letters)
    return lines


class _TextLine(Artist):
    """One line of plain text that is already placed."""

    def __init__(
        self, start: tuple[float, float], text: str, font: FontProperties, colour: str, angle: float
    ) -> None:
        super().__init__()
        self.start, self.text, self.font, self.colour, self.angle = start, text, font, colour, angle

    def draw(self, renderer: RendererBase) -> None:
        x, y = self.get_transform().transform(self.start)
        if renderer.flipy():
            y = renderer.get_canvas_width_height()[1] - y
        pen = renderer.new_gc()
        pen.set_foreground(self.colour)
        renderer.draw_text(pen, x, y, self.text, self.font, self.angle)
        pen.restore()


def _font(text: str, size: float) -> FontProperties:
    return _font_of(fonts_for(text).families, size)


@cache
def _font_of(families: tuple[str, ...], size: float) -> FontProperties:
    return FontProperties(family=list(families), size=size)


@cache
def _line_width(line: str, size: float) -> float:
    with _boxes_allowed():
        pixels = _ruler().get_text_width_height_descent(line, _font(line, size), False)[0]
    return pixels * 72 / _DPI


@cache
def _ruler() -> RendererAgg:
    return RendererAgg(1, 1, _DPI)


@contextmanager
def _boxes_allowed() -> Iterator[None]:
    """The sheet itself says which fonts are missing."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def _png(pixels: np.ndarray) -> bytes:
    """Pillow tries five filters on each row, and takes longer over it than the drawing took."""
    height, width, _ = pixels.shape
    flat = pixels.reshape(height, -1)
    rows = np.empty((height, 1 + 4 * width), np.uint8)
    rows[:, 0] = 2  # the filter that stores a row's difference from the one above
    rows[0, 1:] = flat[0]
    np.subtract(flat[1:], flat[:-1], out=rows[1:, 1:])
    per_metre = round(_DPI / 0.0254)
    chunks = [
        b"IHDR" + struct.pack(">2I5B", width, height, 8, 6, 0, 0, 0),  # 8 bits each of RGBA
        b"pHYs" + struct.pack(">2IB", per_metre, per_metre, 1),
        b"IDAT" + isal_zlib.compress(rows.data),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", isal_zlib.crc32(chunk))
        for chunk in chunks
    )
