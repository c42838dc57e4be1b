"""The cells of a phrase map: a grid, or the user's polygons."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from chatterscope.space.outline import Outline

if TYPE_CHECKING:
    from chatterscope.settings import Area

EARTH_RADIUS_KM = 6371.0088
_NAME_PROPERTIES = ("name", "postcode", "zip", "zipcode", "district", "id")


@dataclass(frozen=True)
class Cells:
    bounds: np.ndarray  # (cells, 4): west, south, east, north; a grid runs row by row, northward
    names: list[str]
    polygons: list[bytes]  # as WKB; none for a grid

    @classmethod
    def of_area(cls, area: "Area") -> "Cells":
        if not area.cells:
            return cls.grid(Outline.of_area(area), area.grid)
        import shapely

        from chatterscope.space.geojson import read_polygons

        shapes, properties = read_polygons(area.cells, required=True)
        names = [_name(values, number) for number, values in enumerate(properties, 1)]
        return cls(shapely.bounds(shapes), names, list(shapely.to_wkb(shapes)))

    @classmethod
    def grid(cls, outline: Outline, size: int) -> "Cells":
        west, south, east, north = outline.box
        lons, lats = np.linspace(west, east, size + 1), np.linspace(south, north, size + 1)
        row, column = np.divmod(np.arange(size * size), size)
        bounds = np.column_stack([lons[column], lats[row], lons[column + 1], lats[row + 1]])
        return cls(bounds, [f"r{r + 1}c{c + 1}" for r in range(size) for c in range(size)], [])

    def __len__(self) -> int:
        return len(self.bounds)

    @property
    def outline(self) -> Outline:
        return Outline((*self.bounds[:, :2].min(0), *self.bounds[:, 2:].max(0)))

    def centres(self) -> np.ndarray:
        return (self.bounds[:, :2] + self.bounds[:, 2:]) / 2

    def shapes(self) -> np.ndarray:
        import shapely

        return shapely.from_wkb(self.polygons) if self.polygons else shapely.box(*self.bounds.T)

    def locate(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        """Each point's cell, or -1. Where polygons overlap, the first one."""
        inside = self.outline.contains(lon, lat)
        lon = self.outline.unwrap(lon)
        if not self.polygons:
            size = round(len(self) ** 0.5)
            column = np.searchsorted(self.bounds[1:size, 0], lon, "right")
            row = np.searchsorted(self.bounds[size::size, 1], lat, "right")
            return np.where(inside, row * size + column, -1)
        import shapely

        cells = np.full(len(lon), -1)
        by_lon = np.argsort(lon)
        spans = np.searchsorted(lon[by_lon], self.bounds[:, [0, 2]] + [-1e-9, 1e-9])
        for cell, shape in reversed(list(enumerate(self.shapes()))):
            near = by_lon[slice(*spans[cell])]
            near = near[(lat[near] >= self.bounds[cell, 1]) & (lat[near] <= self.bounds[cell, 3])]
            shapely.prepare(shape)
            cells[near[shapely.intersects_xy(shape, lon[near], lat[near])]] = cell
        return cells


def kilometres(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Great-circle distances between (lon, lat) pairs."""
    (lon_a, lat_a), (lon_b, lat_b) = np.radians(a).T, np.radians(b).T
    across = np.cos(lat_a) * np.cos(lat_b) * np.sin((lon_b - lon_a) / 2) ** 2
    return 2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.sin((lat_b - lat_a) / 2) ** 2 + across))


def _name(properties: Mapping[str, Any], number: int) -> str:
    lowered = {key.lower(): value for key, value in properties.items() if value is not None}
    keys = [key for key in _NAME_PROPERTIES if key in lowered]
    keys += [key for key in lowered if "name" in key]
    return str(lowered[keys[0]] if keys else number)
