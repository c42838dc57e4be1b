"""Communities, as groups only."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from chatterscope.report.blocks import COLOURS, Heading, Layer, Map, Section, Table, framed
from chatterscope.space.geojson import read_features
from chatterscope.tables.export import read_frame

_COLOURS = [colour for colour in COLOURS if colour != "#000000"]
_MAPPED, _LISTED = 40, 100
_SCORES = {
    "stability": "Agreement between runs with other seeds (1: the same groups)",
    "held_out_modularity": "Modularity of held-out ties (0: chance; 0.3: clear groups)",
    "purity": "Purity against the known groups",
    "adjusted_rand": "Adjusted Rand index against the known groups (0: chance)",
}


def section(results: Path, names: Sequence[str]) -> Section:
    guide = (
        "People are grouped by their ties and by where they post; a territory is where a group "
        "stands out. Belonging to a group is no evidence about any one person."
    )
    section = Section("communities", "Communities", guide)
    for name in names:
        folder = results / "communities" / name
        summary = json.loads((folder / "summary.json").read_bytes())
        groups = read_frame(folder / "communities.csv", ["words"])
        finding = (
            f"{len(groups):,} {'community' if len(groups) == 1 else 'communities'} among "
            f"{summary['people']:,} people with {summary['ties']:,} tie(s)."
        )
        if small := summary["in_small_groups"]:
            finding += f" Groups too small to show hold {small:,} of them."
        if summary["ties"] < summary["people"] / 2:
            finding += " With so few ties, the groups are mostly neighbourhoods."
        section.findings.append(f"{name}: {finding}")
        section.blocks += [Heading(name), finding, *_territories(folder, name)]
        if len(groups):
            columns = ["community", "people", *["words"] * bool(groups["words"].any())]
            shown = groups[columns].head(_LISTED).rename(columns={"words": "distinctive words"})
            section.blocks.append(Table.of("The communities", shown, folded=len(groups) > 25))
        scores = [[_SCORES[key], value] for key, value in summary["scores"].items()]
        section.blocks.append(Table("How far to trust them", ["measure", "score"], scores))
        if (folder / "table.csv").exists():
            table = read_frame(folder / "table.csv", ["symmetriser"])
            wide = table.pivot_table("purity", ["distance", "symmetriser"], "alpha", sort=False)
            wide = wide.add_prefix("α = ").reset_index()
            section.blocks.append(Table.of("Purity by distance and α", wide, folded=True))
    return section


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
