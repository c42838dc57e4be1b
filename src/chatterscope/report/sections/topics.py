"""Relevance filters and hotspots, topic by topic."""

import json
from collections.abc import Collection, Sequence
from functools import lru_cache
from pathlib import Path

import numpy as np

from chatterscope.hotspots.study import MIN_RELEVANT_LABELS
from chatterscope.report.blocks import (
    GREY,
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

BACKDROP = "populated.geojson"
_MOST_HEXAGONS = 5000
_TRUST = {
    "reliable": "The filter's map agrees with the labels' map.",
    "not reliable": "The filter's map differs from the labels' map, so take care.",
    "too few labels": "There are too few labels to check the filter's map.",
}
_PICTURES = {
    "clouds": "Commonality and comparison clouds",
    "pyramid": "Pyramid plot",
    "dendrogram": "Words that occur together",
}


def hotspot_map(folder: Path, file: str, name: str, title: str) -> Map:
    """A map's hexagons over the places where people post, framed on both."""
    backdrop = _backdrop(folder / BACKDROP, (folder / BACKDROP).stat().st_mtime_ns)
    shapes, rows = read_features(folder / file)
    shapes, rows = shapes[:_MOST_HEXAGONS], rows[:_MOST_HEXAGONS]
    z = np.array([row["z"] for row in rows])
    notes = [
        f"z = {row['z']:.1f}, q = {row['q']:.2g}, {row['accounts']:,} accounts" for row in rows
    ]
    layers = [
        Layer("where people post", backdrop, GREY),
        *graded(shapes, z, notes, (0, 4, 6, 10, 20), "{:g}"),
    ]
    box = json.loads((folder / "summary.json").read_bytes())["box"]
    if len(backdrop) + len(shapes) > 20:
        box = framed(np.concatenate([backdrop, shapes]))
    return Map(name, title if rows else f"{title}: no hotspot", box, layers, "z-score")


def main_maps(folder: Path, topic: str) -> list[Map]:
    band_m = json.loads((folder / "summary.json").read_bytes())["band_m"]
    many = f"Where posts on {topic} are many (Gi*, band {band_m:,.0f} m)"
    return [
        hotspot_map(
            folder, "hotspots.geojson", f"hotspots-{topic}", f"Where {topic} is unusually common"
        ),
        hotspot_map(folder, "gi_star.geojson", f"gi-star-{topic}", many),
    ]


def save_hotspot_pictures(folder: Path, topic: str) -> None:
    for figure, name in zip(main_maps(folder, topic), ("hotspots", "gi_star"), strict=True):
        save(figure, folder / f"{name}.png")
    for kind in ("filters", "windows"):
        paths = sorted(
            (folder / kind).glob("*.geojson"), key=lambda path: (path.suffixes[::-1], path.name)
        )
        maps = [
            hotspot_map(folder, f"{kind}/{p.name}", "", ", ".join(p.stem.rsplit(".", 1)))
            for p in paths
        ]
        if maps:
            save_side_by_side(maps, folder / f"{kind}.png")


def relevance(results: Path, topics: Sequence[str], current: Collection[Path]) -> Section:
    guide = (
        "Keywords find candidates, and a filter learnt from labels weeds out the irrelevant ones. "
        "A filter is worth having only if it beats the keyword and majority baselines."
    )
    section = Section("relevance", "Relevance filters", guide)
    for topic in topics:
        folder = results / "relevance" / topic
        summary = json.loads((folder / "summary.json").read_bytes())
        judged = (
            f"Filters were judged by {summary['judged_by']}."
            if summary["judged_by"]
            else "No filter can be judged without labels: fill in to_label.csv and run again."
        )
        unused = f" {summary['labels_without_a_post']:,} labels fit no kept post."
        section.blocks += [
            Heading(topic),
            f"The {summary['chosen']} filter keeps {summary['relevant']:,} of "
            f"{summary['candidates']:,} candidates; {summary['news_removed']:,} posts of news "
            f"accounts were removed first. {judged}"
            + unused
            * bool(summary["labels_without_a_post"]),
        ]
        metrics = read_frame(folder / "metrics.csv", ["filter"])
        if len(metrics):
            metrics["filter"] += metrics.pop("chosen").map({True: " (chosen)", False: ""})
            by_class = read_frame(folder / "class_metrics.csv", ["filter", "class"])
            cells = read_frame(folder / "confusion.csv", ["filter", "predicted", "truth"])
            matrices = cells.pivot_table(
                "posts", ["filter", "predicted"], "truth", "sum", sort=False
            )
            matrices = matrices[matrices.any(axis=1)].add_prefix("truly ").reset_index()
            section.blocks += [
                Table.of("Out of sample", metrics),
                Table.of("By class", by_class, folded=True),
                Table.of("Confusion matrices", matrices, folded=True),
            ]
        themes = read_frame(folder / "exploration" / "themes.csv", ["words"])
        section.blocks += [Table.of("Themes within the relevant posts (LDA)", themes)] * bool(
            len(themes)
        )
        pictures = {
            folder / "exploration" / f"{name}.png": title for name, title in _PICTURES.items()
        }
        section.blocks += [
            Picture(title, path) for path, title in pictures.items() if path in current
        ]
    return section


def hotspots(results: Path, topics: Sequence[str]) -> Section:
    guide = (
        "The first map of a topic marks where an unusual share of accounts post about it. The Gi* "
        "map marks where its posts are many, which is mostly where people are."
    )
    section = Section("hotspots", "Hotspots", guide)
    for topic in topics:
        folder = results / "hotspots" / topic
        summary = json.loads((folder / "summary.json").read_bytes())
        similarity = read_frame(folder / "similarity.csv", ["filter", "verdict"])
        similarity["verdict"] = similarity["verdict"].replace("", "no hotspot in either")
        chosen = json.loads((results / "relevance" / topic / "summary.json").read_bytes())["chosen"]
        verdict = similarity.set_index(["filter", "statistic"])["verdict"][chosen, "rate"]
        trust = _TRUST.get(verdict, "") * ("peak" in summary["message"])
        section.findings.append(f"{topic}: {summary['message']} {trust}")
        section.blocks += [
            Heading(topic),
            summary["message"],
            *main_maps(folder, topic),
        ]
        if similarity["verdict"].eq("too few labels").all():
            section.blocks.append(
                f"To say how far these maps can be trusted takes {MIN_RELEVANT_LABELS} posts in "
                "the area that are labelled relevant. Label another round."
            )
        else:
            title = "Each filter's map against the labels' map (1: the same; reliable from 0.7)"
            section.blocks.append(Table.of(title, similarity))
        windows = read_frame(folder / "windows.csv", ["first", "second"])
        section.blocks += [Table.of("Time windows against each other", windows)] * bool(
            len(windows)
        )
    return section


@lru_cache(maxsize=1)
def _backdrop(path: Path, _modified: int) -> np.ndarray:
    return read_features(path)[0]
