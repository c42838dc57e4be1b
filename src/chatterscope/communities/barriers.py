"""Paths between regions, which may be left only through passages such as bridges."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path
from scipy.spatial.distance import cdist

from chatterscope.errors import UserError
from chatterscope.space.geojson import read_features, read_polygons
from chatterscope.space.projection import Projection

MAX_PASSAGES = 200
_TOUCH_METRES = 25

# By point: its region, its way to every passage, and its straight way to its own region's passages.
Routes = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Barriers:
    regions: np.ndarray  # polygons, in metres
    passages: np.ndarray  # any shapes, in metres

    @classmethod
    def read(cls, regions: str, passages: str, projection: Projection) -> "Barriers":
        crossings = shapely.get_parts(read_features(passages)[0])
        if len(crossings) > MAX_PASSAGES:
            raise UserError(f"{passages} holds more than the limit of {MAX_PASSAGES} passages.")
        polygons = read_polygons(regions, required=True)[0]
        return cls(projection.to_metres(polygons), projection.to_metres(crossings))

    def routes(self, points: np.ndarray, norm: float) -> Routes:
        """A point outside every region is in the nearest. A passage joins its nearest two."""
        gaps = shapely.distance(self.passages[:, None], self.regions)
        second = np.sort(gaps)[:, :2].max(1, keepdims=True)
        touches = gaps <= second + _TOUCH_METRES
        centres = shapely.get_coordinates(shapely.centroid(self.passages))
        hops = np.where(touches @ touches.T, cdist(centres, centres, "minkowski", p=norm), np.inf)
        between = shortest_path(csgraph_from_dense(hops, null_value=np.inf)) if len(hops) else hops

        region = shapely.STRtree(self.regions).nearest(shapely.points(points))
        straight = cdist(points, centres, "minkowski", p=norm)
        straight[~touches.T[region]] = np.inf
        onward = np.full_like(straight, np.inf)
        for passage, ways in enumerate(between):
            near = touches[passage, region]
            onward[near] = np.minimum(onward[near], straight[near, passage, None] + ways)
        return region, onward, straight


def open_country(points: np.ndarray) -> Routes:
    no_ways = np.zeros((len(points), 0))
    return np.zeros(len(points), np.int64), no_ways, no_ways
