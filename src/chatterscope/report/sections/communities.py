"""Communities, as groups only."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from chatterscope.report.blocks import COLOURS, Heading, Layer, Map, Section, Table, framed
from chatterscope.space.geojson import read_features
from chatterscope.tables.export import read_frame

_COLOURS = [colour for colour in COLOURS if colour != "#000000"]
_MAPPED, _LISTED = 40, 100
_STABLE, _CLEAR_MODULARITY = 0.7, 0.3
_SCORES = {
    "stability": "Agreement between runs with other seeds (1: the same groups)",
    "held_out_modularity": "Modularity of held-out ties (0: chance; 0.3: clear groups)",
    "purity": "Share of people in their community's commonest known group (purity)",
    "adjusted_rand": "Adjusted Rand index against the known groups (0: chance)",
}


def section(results: Path, names: Sequence[str]) -> Section:
    guide = (
        "People are grouped by their ties (a mention, a reply, a meeting or a listed link) and by "
        "where they post; a territory is where a group stands out. The method divides any set of "
        "people, so see the scores. Belonging to a group is no evidence about any one person."
    )
    section = Section("communities", "Communities", guide)
    for name in names:
        folder = results / "communities" / name
        summary = json.loads((folder / "summary.json").read_bytes())
        groups = read_frame(folder / "communities.csv", ["words"])
        finding = _finding(summary, len(groups))
        section.findings.append(f"{name}: {finding}")
        section.blocks += [Heading(name), finding, *_territories(folder, name)]
        if len(groups):
            columns = ["community", "people", *["words"] * bool(groups["words"].any())]
            shown = groups[columns].head(_LISTED).rename(columns={"words": "distinctive words"})
            section.blocks.append(Table.of("The communities", shown, folded=len(groups) > 25))
        scores = [[_SCORES[key], value] for key, value in summary["scores"].items()]
        section.blocks.append(Table("How far to trust them", ["measure", "score"], scores))
        if summary["table"]:
            table = read_frame(folder / "table.csv", ["symmetriser"])
            wide = table.pivot_table("purity", ["distance", "symmetriser"], "alpha", sort=False)
            wide = wide.add_prefix("α = ").reset_index()
            section.blocks.append(Table.of("Purity by distance and α", wide, folded=True))
    return section


def _finding(summary: Mapping[str, Any], shown: int) -> str:
    """The method divides any people at all, so the count comes with what supports it."""
    people, ties, scores = summary["people"], summary["ties"], summary["scores"]
    tied = f"{ties:,} {'pair is' if ties == 1 else 'pairs are'} tied"
    if summary["ties_sampled"]:
        tied = f"a sample of {ties:,} tied pairs was used, as there are too many to keep"
    basis = f"{people:,} people; {tied}."
    if not shown:
        return f"No group is large enough to show, which does not rule one out, among {basis}"
    sentences = [f"{shown:,} {'community' if shown == 1 else 'communities'} among {basis}"]
    if small := summary["in_small_groups"]:
        sentences.append(f"Groups too small to show hold {small:,} of the people.")
    if (with_ties := summary["people_with_ties"]) < people / 2:
        sentences.append(
            f"Only {with_ties:,} of them have any tie, so the groups mostly reflect where people "
            "post, not whom they know."
        )
    if (modularity := scores.get("held_out_modularity")) is None:
        sentences.append("There are too few ties to check that these are social groups.")
    elif modularity < _CLEAR_MODULARITY:
        sentences.append(
            f"Ties kept back as a test give them little support ({modularity:.2f}, where 0 is "
            f"chance and {_CLEAR_MODULARITY} is clear)."
        )
    if scores["stability"] < _STABLE:
        sentences.append(
            f"They are unstable: runs with other seeds agree only to {scores['stability']:.2f}, "
            "where 1 is the same groups."
        )
    return " ".join(sentences)


def _territories(folder: Path, name: str) -> list[Map]:
    shapes, rows = read_features(folder / "territories.geojson")
    shapes, rows = shapes[:_MAPPED], rows[:_MAPPED]
    if not len(rows):
        return []
    layers: list[Layer] = []
    labels = []
    for shape, row in zip(shapes, rows, strict=True):
        parts = shapely.get_parts(shape)
        note = "; ".join(
            filter(
                None, [f"Community {row['community']}", f"{row['people']:,} people", row["words"]]
            )
        )
        # Colours repeat, so each takes the one whose nearest use is farthest away.
        gaps = dict.fromkeys(_COLOURS, np.inf)
        for layer, gap in zip(
            layers, shapely.distance(shape.centroid, shapely.centroid(shapes)), strict=False
        ):
            gaps[layer.colour] = min(gaps[layer.colour], gap)
        colour = max(gaps, key=gaps.__getitem__)
        layers.append(Layer(str(row["community"]), parts, colour, [note] * len(parts), 0.85))
        centre = parts[np.argmax(shapely.area(parts))].point_on_surface()
        labels.append((centre.x, centre.y, str(row["community"])))
    return [
        Map(
            f"territories-{name}",
            f"Territories in {name}",
            framed(shapes),
            layers,
            "Community",
            labels,
        )
    ]
