"""What a section is made of. Figures are described here, apart from how they are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import shapely

if TYPE_CHECKING:
    import pandas as pd

# Okabe and Ito's colours, and a ramp that darkens steadily: both survive colour blindness.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#f0e442")
RAMP = ("#fff3c4", "#fdd276", "#fba238", "#ec6a1c", "#c03a2b", "#7a1a3a")
GREY = "#d5d9de"
_SPELLED = {"mcc": "MCC", "roc_auc": "AUC", "f1": "F1", "f2": "F2", "g_mean": "G-mean"}


@dataclass
class Series:
    name: str
    x: Sequence[Any]
    y: Sequence[Any]
    kind: Literal["line", "steps", "points", "bars"] = "line"  # bars run sideways: y names them
    notes: Sequence[str] = ()  # shown on hover
    colour: str = ""


@dataclass
class Chart:
    name: str  # of its files
    title: str
    series: list[Series]
    x_label: str = ""
    y_label: str = ""
    dates: bool = False  # x holds ISO dates

    def __post_init__(self) -> None:
        for series, usual in zip(self.series, cycle(COLOURS)):
            series.colour = series.colour or usual


@dataclass
class Layer:
    """Shapes of one colour, and one entry in the legend."""

    name: str
    shapes: np.ndarray  # shapely polygons, in degrees
    colour: str
    notes: Sequence[str] = ()
    opacity: float = 1.0


@dataclass
class Map:
    name: str
    title: str
    box: Sequence[float]  # west, south, east, north
    layers: list[Layer]  # from the bottom up
    legend: str = ""
    labels: Sequence[tuple[float, float, str]] = ()  # longitude, latitude, text


@dataclass
class Table:
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    folded: bool = False
    links: Sequence[str] = ()  # by row, in the explorer: the address of the posts behind it

    @classmethod
    def of(cls, title: str, frame: "pd.DataFrame", folded: bool = False) -> "Table":
        header = [_SPELLED.get(name, name.replace("_", " ")) for name in frame.columns]
        return cls(title, header, list(frame.itertuples(index=False)), folded)


@dataclass
class Picture:
    title: str
    path: Path


@dataclass
class Quotes:
    title: str
    texts: Sequence[str]


@dataclass
class Heading:
    text: str


@dataclass
class Code:
    text: str


Figure = Chart | Map
Block = Figure | Table | Picture | Quotes | Heading | Code | str


@dataclass
class Section:
    name: str
    title: str
    guide: str  # how to read it, in a sentence or two
    blocks: list[Block] = field(default_factory=list)
    findings: list[str] = field(default_factory=list)


def graded(
    shapes: np.ndarray,
    values: np.ndarray,
    notes: Sequence[str],
    edges: Sequence[float],
    spelling: str,
) -> list[Layer]:
    """A layer for each step of the ramp that has shapes. `edges` are the steps' lower bounds."""
    step = (np.searchsorted(edges, values, "right") - 1).clip(0)
    colours = RAMP[-len(edges) :]
    layers = []
    for index in np.unique(step):
        low, *high = (spelling.format(edge) for edge in edges[index : index + 2])
        members = np.flatnonzero(step == index)
        name = f"{low} to {high[0]}" if high else f"{low} or more"
        layers.append(
            Layer(name, shapes[members], colours[index], [notes[i] for i in members.tolist()])
        )
    return layers


def framed(shapes: np.ndarray) -> list[float]:
    """A box around some shapes, with a margin."""
    box = shapely.total_bounds(shapes)
    return (box + 0.06 * np.max(box[2:] - box[:2]) * np.array([-1, -1, 1, 1])).tolist()


def cell_text(value: Any) -> str:
    if value is None or value != value:
        return ""
    if isinstance(value, int | np.integer):
        return f"{value:,}"
    return f"{value:,.{0 if abs(value) >= 100 else 2}f}" if isinstance(value, float) else str(value)
