"""An area's hexagons, and maps of them."""

from dataclasses import dataclass

import numpy as np

from chatterscope.space import hexagons
from chatterscope.space.hexagons import Region
from chatterscope.space.outline import Outline
from chatterscope.space.projection import Projection


@dataclass(frozen=True)
class HexagonMap:
    keys: np.ndarray
    columns: dict[str, np.ndarray]  # the hexagons' properties

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, column: str) -> np.ndarray:
        return self.columns[column]

    def keep(self, rows: np.ndarray) -> "HexagonMap":
        return HexagonMap(self.keys[rows], {name: self[name][rows] for name in self.columns})

    def descending(self, column: str) -> "HexagonMap":
        return self.keep(np.argsort(-self[column], kind="stable"))


@dataclass(frozen=True)
class Lattice:
    """It follows from the config alone, so its position tells nothing of any post."""

    projection: Projection
    region: Region
    width: float  # in metres

    @classmethod
    def of(cls, outline: Outline, width: float) -> "Lattice":
        projection = Projection(outline.box)
        region = Region.covering(projection.to_metres(outline.polygon()), width)
        return cls(projection, region, width)

    def locate(self, lon: np.ndarray, lat: np.ndarray) -> np.ndarray:
        return hexagons.locate(*self.projection.metres(lon, lat), self.width)

    def centres(self, keys: np.ndarray) -> np.ndarray:
        """Rows of longitude and latitude."""
        return np.column_stack(self.projection.degrees(*hexagons.centres(keys, self.width).T))

    def in_metres(self, keys: np.ndarray) -> np.ndarray:
        return hexagons.polygons(keys, self.width)

    def in_degrees(self, keys: np.ndarray) -> np.ndarray:
        return self.projection.to_degrees(self.in_metres(keys))
