"""The files in `hotspots/{topic}/`, for sharing, and in `hotspots-exact/{topic}/`, private."""

import json
from pathlib import Path

from chatterscope.hotspots import agreement, finding
from chatterscope.hotspots.lattice import HexagonMap, Lattice
from chatterscope.hotspots.post_sets import RELEVANT
from chatterscope.hotspots.topic_maps import MapSet, TopicMaps
from chatterscope.space.geojson import write_features
from chatterscope.tables.export import write_rows

_FOLDERS = {"filter": "filters", "truth": "filters", "window": "windows"}


def write_shared(folder: Path, topic: TopicMaps) -> None:
    message = finding.message(topic)
    listed = _write_maps(folder, topic.lattice, topic.shared, message=message)
    _write_map(folder / "populated.geojson", topic.lattice, topic.backdrop)
    write_rows(folder / "similarity.csv", agreement.FILTER_COLUMNS, agreement.filter_rows(topic))
    write_rows(folder / "windows.csv", agreement.WINDOW_COLUMNS, agreement.window_rows(topic))
    summary = {
        "message": message,
        "outcome": finding.outcome(topic),
        "band_m": topic.shared.band_m,
        "box": topic.lattice.projection.box,
        "accounts": topic.posts.topical[RELEVANT].total_accounts,
        "all_accounts": topic.posts.baselines[RELEVANT].total_accounts,
        "min_accounts": topic.min_accounts,
        "chosen": topic.predictions.chosen,
        "relevant_labels": agreement.relevant_labels(topic),
        "relevant_labels_needed": agreement.MIN_RELEVANT_LABELS,
    }
    (folder / "summary.json").write_text(json.dumps(summary | listed, indent=1))


def write_exact(folder: Path, topic: TopicMaps) -> None:
    listed = _write_maps(folder, topic.lattice, topic.exact)
    summary = {"band_m": topic.exact.band_m, **listed}
    (folder / "summary.json").write_text(json.dumps(summary, indent=1))


def _write_maps(
    folder: Path, lattice: Lattice, map_set: MapSet, **notes: str
) -> dict[str, list[str]]:
    """Returns the names that were mapped in each subfolder."""
    _write_map(folder / "hotspots.geojson", lattice, map_set.maps[RELEVANT]["rate"], **notes)
    _write_map(folder / "gi_star.geojson", lattice, map_set.maps[RELEVANT]["gi_star"])
    listed: dict[str, list[str]] = {subfolder: [] for subfolder in _FOLDERS.values()}
    for subject, maps in map_set.maps.items():
        if subfolder := _FOLDERS.get(subject.kind):
            listed[subfolder].append(subject.name)
            (folder / subfolder).mkdir(exist_ok=True)
            for statistic, hot in maps.items():
                _write_map(folder / subfolder / f"{subject.name}.{statistic}.geojson", lattice, hot)
    return listed


def _write_map(path: Path, lattice: Lattice, hot: HexagonMap, **notes: str) -> None:
    values = zip(*(column.tolist() for column in hot.columns.values()), strict=True)
    rows = [dict(zip(hot.columns, row, strict=True)) for row in values]
    write_features(path, lattice.in_degrees(hot.keys), rows, **notes)
