"""Hotspots, topic by topic. Only the shared files are read, so nothing here can show more."""

import json
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from chatterscope.report.blocks import (
    GREY,
    Block,
    Heading,
    Layer,
    Map,
    Picture,
    Section,
    Table,
    framed,
    graded,
)
from chatterscope.report.static import save, save_side_by_side
from chatterscope.space.geojson import read_features
from chatterscope.tables.export import read_frame

_MOST_HEXAGONS = 5000
_FEWEST_TO_FRAME = 20
_STATISTICS = {"rate": "unusually common", "gi_star": "many accounts"}
_TRUST = {
    "reliable": "On the labelled posts, the filter's map agrees with the labels' map.",
    "not reliable": "On the labelled posts, the filter's map differs from the labels': take care.",
    "too few labels": "There are too few labels to check this map.",
    "": "The labelled posts alone show no hotspot, so they cannot check this map.",
}
_NOTHING_SHOWN = {
    "withheld": "too few accounts to share",
    "too few accounts": "too few accounts to test",
    "no baseline": "could not be tested",
}


class MapFolder:
    """The maps in `hotspots/{topic}/`, as its summary lists them."""

    def __init__(self, folder: Path, topic: str) -> None:
        self.folder, self.topic = folder, topic
        self.summary = json.loads((folder / "summary.json").read_bytes())

    @cached_property
    def backdrop(self) -> np.ndarray:
        return read_features(self.folder / "populated.geojson")[0]

    def main_maps(self) -> list[Map]:
        topic, band_m = self.topic, self.summary["band_m"]
        common = f"Where {topic} is unusually common"
        many = f"Where many accounts post on {topic} (Gi*, within {band_m:,.0f} m)"
        return self._in_one_frame(
            [
                self._map("hotspots", f"hotspots-{topic}", common),
                self._map("gi_star", f"gi-star-{topic}", many),
            ]
        )

    def panels(self, kind: str) -> list[Map]:
        """Both maps for each of the `filters` or the `windows`."""
        return self._in_one_frame(
            [
                self._map(f"{kind}/{name}.{statistic}", "", f"{name}: {shows}", "\n")
                for statistic, shows in _STATISTICS.items()
                for name in self.summary[kind]
            ]
        )

    def _map(self, file: str, name: str, title: str, gap: str = " ") -> Map:
        shapes, rows = read_features(self.folder / f"{file}.geojson")
        shapes, rows = shapes[:_MOST_HEXAGONS], rows[:_MOST_HEXAGONS]
        z = np.array([row["z"] for row in rows])
        notes = [
            f"z = {row['z']:.1f}, q = {row['q']:.2g}, at least {row['accounts']:,} accounts"
            for row in rows
        ]
        layers = [
            Layer("where people post", self.backdrop, GREY),
            *graded(shapes, z, notes, (0, 4, 6, 10, 20), "{:g}"),
        ]
        if not rows:
            why = _NOTHING_SHOWN.get(self.summary["outcome"], "none detected")
            title += f"{gap}({why if file == 'hotspots' else 'none detected, or too few accounts'})"
        return Map(name, title, self.summary["box"], layers, "z-score")

    def _in_one_frame(self, maps: list[Map]) -> list[Map]:
        hot = [layer.shapes for figure in maps for layer in figure.layers[1:]]
        if len(shapes := np.concatenate([self.backdrop, *hot])) > _FEWEST_TO_FRAME:
            for figure in maps:
                figure.box = framed(shapes)
        return maps


def save_pictures(folder: Path, topic: str) -> None:
    maps = MapFolder(folder, topic)
    for figure, name in zip(maps.main_maps(), ("hotspots", "gi_star"), strict=True):
        save(figure, folder / f"{name}.png")
    for kind in ("filters", "windows"):
        if panels := maps.panels(kind):
            save_side_by_side(panels, folder / f"{kind}.png")


def section(results: Path, topics: Sequence[str]) -> Section:
    guide = (
        "A topic's first map marks where an unusual share of accounts post about it. The second "
        "(Getis-Ord Gi*) marks where many accounts do, which is mostly where people are, so it can "
        "be red where the first finds nothing. z says how far a place stands above chance; q is "
        "the share of false finds to expect among places at least as strong."
    )
    section = Section("hotspots", "Hotspots", guide)
    for topic in topics:
        maps = MapFolder(results / "hotspots" / topic, topic)
        summary = maps.summary
        trust, agreement = _filter_agreement(maps)
        found = summary["outcome"] == "found"
        section.findings.append(f"{topic}: {summary['message']}" + f" {trust}" * found)
        section.blocks += [
            Heading(topic),
            summary["message"],
            *maps.main_maps(),
            f"So that nobody can be located, a hexagon with fewer than {summary['min_accounts']} "
            "accounts on the topic is left out or pooled with others.",
            agreement,
        ]
        if summary["windows"]:
            section.blocks.append(Picture("Each time window", maps.folder / "windows.png"))
        if len(windows := read_frame(maps.folder / "windows.csv", ["first", "second"])):
            section.blocks.append(
                Table.of("Time windows against each other (1: the same)", windows)
            )
    return section


def _filter_agreement(maps: MapFolder) -> tuple[str, Block]:
    """A sentence on the chosen filter's map, and the evidence for all filters."""
    labels, needed = maps.summary["relevant_labels"], maps.summary["relevant_labels_needed"]
    if labels < needed:
        return _TRUST["too few labels"], (
            f"To say how far these maps can be trusted takes {needed} posts in the area that are "
            f"labelled relevant. So far: {labels} of {needed}. Label posts in the explorer or in "
            "to_label.csv, and run again."
        )
    table = read_frame(maps.folder / "similarity.csv", ["filter", "verdict"])
    verdict = table.set_index(["filter", "statistic"])["verdict"][maps.summary["chosen"], "rate"]
    table["verdict"] = table["verdict"].replace("", "nothing to compare")
    title = "Each filter's map against the labels' map (1: the same; reliable from 0.7)"
    return _TRUST[verdict], Table.of(title, table)
