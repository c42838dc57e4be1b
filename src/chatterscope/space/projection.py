"""Metres on a local equal-area plane."""

import numpy as np
import shapely
from pyproj import Proj

from chatterscope.space.outline import Box


class Projection:
    """Lambert's azimuthal projection about the centre of a box."""

    def __init__(self, box: Box) -> None:
        self.box = west, south, east, north = box
        self._centre = (west + east) / 2
        self._proj = Proj(proj="laea", lon_0=self._centre, lat_0=(south + north) / 2, ellps="WGS84")

    @classmethod
    def around(cls, lon: np.ndarray, lat: np.ndarray) -> "Projection":
        """About the bulk of some points, which may straddle the 180th meridian.

        The box is in tenths of a degree, so that shapes drawn on this plane give no point away.
        """
        lon = min(lon, lon % 360, key=lambda spelling: np.std(spelling).round(6))
        (west, east), (south, north) = np.percentile([lon, lat], [2, 98], axis=1).T.round(1)
        return cls((west, south, east, north))

    def metres(self, lon: np.ndarray, lat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return self._proj(lon, lat)

    def degrees(self, x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Longitudes stay within 180° of the centre, so that no shape tears at the meridian."""
        lon, lat = self._proj(x, y, inverse=True)
        return lon + 360 * np.round((self._centre - lon) / 360), lat

    def to_metres(self, shapes: np.ndarray) -> np.ndarray:
        # Long edges are straight in degrees, and must bend.
        return shapely.transform(shapely.segmentize(shapes, 0.05), self.metres, interleaved=False)

    def to_degrees(self, shapes: np.ndarray) -> np.ndarray:
        return shapely.transform(shapes, self.degrees, interleaved=False)
