"""Read and write GeoJSON."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from chatterscope.errors import UserError
from chatterscope.tables.lists import read_text


def read_features(path: str | Path) -> tuple[np.ndarray, list[dict[str, Any]]]:
    """A GeoJSON file's valid geometries in degrees, and their properties."""
    try:
        document = json.loads(read_text(path))
        features = document.get("features", [document])
        features = [item if "geometry" in item else {"geometry": item} for item in features]
        features = [feature for feature in features if feature["geometry"]]
        shapes = np.array([shapely.geometry.shape(item["geometry"]) for item in features], object)
        if crs := (document.get("crs") or {}).get("properties", {}).get("name"):
            from pyproj import Transformer

            to_degrees = Transformer.from_crs(crs, "OGC:CRS84", always_xy=True).transform
            shapes = shapely.transform(shapes, to_degrees, interleaved=False)
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RuntimeError,
        shapely.errors.ShapelyError,
    ):
        raise UserError(f"{path} is not GeoJSON: export it as that, in WGS 84.") from None
    lon, lat = shapely.get_coordinates(shapes).T
    if not ((np.abs(lon) <= 360).all() and (np.abs(lat) <= 90).all()):
        raise UserError(f"{path} is not in degrees of longitude and latitude: export it in WGS 84.")
    if len(lon) and np.ptp(lon) > 180 and np.ptp(lon % 360) < 180:
        shapes = shapely.transform(shapes, lambda x, y: (x % 360, y), interleaved=False)
    shapes = shapely.make_valid(shapely.force_2d(shapes), method="structure", keep_collapsed=False)
    return shapes, [feature.get("properties") or {} for feature in features]


def read_polygons(
    path: str | Path, required: bool = False
) -> tuple[np.ndarray, list[dict[str, Any]]]:
    shapes, properties = read_features(path)
    polygons = np.flatnonzero(shapely.area(shapes) > 0)
    if not len(polygons) and (required or len(shapes)):
        raise UserError(f"{path} holds no polygons.")
    return shapes[polygons], [properties[index] for index in polygons]


def write_features(
    path: Path,
    shapes: Sequence[shapely.Geometry] | np.ndarray,
    properties: Sequence[dict],
    **notes: Any,
) -> None:
    """GeoJSON as RFC 7946 has it: anticlockwise rings, cut at the 180th meridian."""
    shapes = np.array(shapes, object)
    for index in np.flatnonzero(shapely.bounds(shapes)[:, 2] > 180):
        east = shapely.clip_by_rect(shapes[index], 180, -90, 540, 90)
        west = shapely.clip_by_rect(shapes[index], -180, -90, 180, 90)
        shapes[index] = west | shapely.transform(east, lambda xy: xy - [360, 0])
    shapes = shapely.transform(shapely.orient_polygons(shapes), lambda xy: xy.round(7))
    features = [
        f'{{"type":"Feature","geometry":{geometry},"properties":{json.dumps(_finite(values))}}}'
        for geometry, values in zip(shapely.to_geojson(shapes), properties, strict=True)
    ]
    head = json.dumps({"type": "FeatureCollection", **notes})[:-1]
    path.write_text(head + ', "features": [\n' + ",\n".join(features) + "\n]}\n")


def _finite(values: dict) -> dict:
    return {key: None if value != value else value for key, value in values.items()}
