"""The furniture of a figure: scales, their ticks, and legends."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import matplotlib.dates
import numpy as np
from matplotlib.ticker import MaxNLocator

from chatterscope.report.sheet import (
    TEXT_SIZE,
    Sheet,
    rectangles,
    text_height,
    text_width,
    wrapped,
)

MARGIN = 8.0
TITLE_SIZE = 11.0
TICKS_HEIGHT = 18.0
LABEL_HEIGHT = 14.0
_TICK = 3.5
_SWATCH = 18.0
_KEY_WIDTH = 130.0


@dataclass(frozen=True)
class Scale:
    low: float  # at the left or the bottom
    high: float
    ticks: Sequence[float] = ()
    names: Sequence[str] = ()
    label: str = ""

    @classmethod
    def of_numbers(
        cls,
        low: float,
        high: float,
        label: str = "",
        spell: Callable[[float], str] = "{:,.10g}".format,
        most: int = 7,
    ) -> "Scale":
        steps = np.asarray(MaxNLocator(most, steps=[1, 2, 2.5, 5, 10]).tick_values(low, high))
        ticks = [tick + 0.0 for tick in steps.round(10).tolist() if low <= tick <= high]
        return cls(low, high, ticks, [spell(tick).replace("-", "−") for tick in ticks], label)

    @classmethod
    def of_days(cls, low: float, high: float, label: str = "") -> "Scale":
        """`low` and `high` are Matplotlib's numbers for dates."""
        locator = matplotlib.dates.AutoDateLocator(minticks=3, maxticks=9)
        steps = np.asarray(locator.tick_values(*matplotlib.dates.num2date([low, high])))
        ticks = steps[(low <= steps) & (steps <= high)].tolist()
        formatter = matplotlib.dates.ConciseDateFormatter(locator)
        names = formatter.format_ticks(ticks)
        return cls(
            low, high, ticks, names, ", ".join(filter(None, [label, formatter.get_offset()]))
        )

    @classmethod
    def of_names(cls, names: Sequence[str], label: str = "") -> "Scale":
        """Rows 0, 1, 2... from the top down."""
        return cls(len(names) - 0.4, -0.6, range(len(names)), names, label)

    def width(self) -> float:
        """The room that it takes to the left of a panel."""
        names = max(map(text_width, self.names), default=0)
        return names + 2 * _TICK + LABEL_HEIGHT * bool(self.label)

    def height(self) -> float:
        """The room that it takes below a panel."""
        return TICKS_HEIGHT + LABEL_HEIGHT * bool(self.label)

    def place(self, values: Any, start: float, end: float) -> np.ndarray:
        return start + (np.asarray(values, float) - self.low) / (self.high - self.low) * (
            end - start
        )


@dataclass(frozen=True)
class Panel:
    sheet: Sheet
    box: Sequence[float]  # left, bottom, right, top
    across: Scale
    up: Scale

    def x(self, values: Any) -> np.ndarray:
        return self.across.place(values, self.box[0], self.box[2])

    def y(self, values: Any) -> np.ndarray:
        return self.up.place(values, self.box[1], self.box[3])

    def draw_scales(self, framed: bool = False) -> None:
        sheet, (left, bottom, right, top) = self.sheet, self.box
        x, y = [left, left, right], [top, bottom, bottom]
        if framed:
            x, y = [*x, right, left], [*y, top, top]
        for at, name in zip(self.x(self.across.ticks), self.across.names, strict=True):
            x, y = [*x, np.nan, at, at], [*y, np.nan, bottom, bottom - _TICK]
            sheet.text(at, bottom - 11, name, align="centre")
        for at, name in zip(self.y(self.up.ticks), self.up.names, strict=True):
            x, y = [*x, np.nan, left, left - _TICK], [*y, np.nan, at, at]
            sheet.text(left - 2 * _TICK, at, name, align="right")
        sheet.line(x, y, "#777777" if framed else "black")
        middle = (left + right) / 2, (bottom + top) / 2
        sheet.text(middle[0], bottom - TICKS_HEIGHT - 7, self.across.label, align="centre")
        edge = left - self.up.width() + TEXT_SIZE / 2
        sheet.text(edge, middle[1], self.up.label, align="centre", upright=True)


class Key(NamedTuple):
    name: str
    colour: str
    opacity: float = 1.0


class Legend:
    """A column of keys to the right of a figure."""

    def __init__(self, keys: Sequence[Key], title: str = "") -> None:
        self.title = wrapped(title, _SWATCH + _KEY_WIDTH) if keys else ""
        self.keys = [key._replace(name=wrapped(key.name, _KEY_WIDTH)) for key in keys]
        names = [_SWATCH + 6 + text_width(key.name) for key in self.keys]
        self.width = max(text_width(self.title), *names) + 12 if keys else 0
        self.height = text_height(self.title) + sum(text_height(k.name) + 3 for k in self.keys)

    def draw(self, sheet: Sheet, left: float, top: float) -> None:
        x, y = left + 12, top - 6
        sheet.text(x, y, self.title)
        y -= text_height(self.title) + 3 * bool(self.title)
        for name, colour, opacity in self.keys:
            sheet.fill(rectangles([x, y - 3.5, x + _SWATCH, y + 3.5]), colour, opacity)
            sheet.text(x + _SWATCH + 6, y, name)
            y -= text_height(name) + 3


def titled_sheet(title: str, width: float, height: float) -> Sheet:
    """A sheet with the title above that much `height`."""
    title = wrapped(title, width - 2 * MARGIN, TITLE_SIZE)
    sheet = Sheet(width, height + text_height(title, TITLE_SIZE) + 2 * MARGIN)
    sheet.text(MARGIN, sheet.height - MARGIN - TITLE_SIZE / 2, title, TITLE_SIZE)
    return sheet
