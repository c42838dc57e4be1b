"""An area's outline, in degrees. Across the 180th meridian, longitudes run on past 180."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from shapely import Geometry

    from chatterscope.settings import Area

Box = tuple[float, float, float, float]


@dataclass(frozen=True)
class Outline:
    box: Box  # west, south, east, north; east may exceed 180
    shape: "Geometry | None" = None  # None when the box is the whole story

    @classmethod
    def of_box(cls, box: Sequence[float]) -> "Outline":
        west, south, east, north = box
        return cls((west, south, east + 360 * (east < west), north))

    @classmethod
    def of_area(cls, area: "Area") -> "Outline":
        if area.bbox:
            return cls.of_box(area.bbox)
        import shapely

        from chatterscope.space.geojson import read_polygons

        polygons, _ = read_polygons(str(area.boundary or area.cells), required=True)
        shape = shapely.union_all(polygons)
        return cls(shape.bounds, shape)

    @classmethod
    def of_wkb(cls, box: Box, shape: str | None) -> "Outline":
        if shape is None:
            return cls(box)
        import shapely

        return cls(box, shapely.from_wkb(shape))

    def unwrap(self, lon: np.ndarray) -> np.ndarray:
        return np.where(lon < self.box[0], lon + 360, lon) if self.box[2] > 180 else lon

    def contains(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        west, south, east, north = self.box
        lon = self.unwrap(lon)
        inside = (lon >= west) & (lon <= east) & (lat >= south) & (lat <= north)
        if self.shape is not None:
            import shapely

            shapely.prepare(self.shape)
            inside[inside] = shapely.intersects_xy(self.shape, lon[inside], lat[inside])
        return inside

    def polygon(self) -> "Geometry":
        import shapely

        return shapely.box(*self.box) if self.shape is None else self.shape


def wrap(lon: np.ndarray | float) -> np.ndarray:
    return np.where(lon > 180, lon - 360, lon)
