"""The files in `communities/{name}/`. Only `members.csv` is private."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from chatterscope.communities.people import People
from chatterscope.space.geojson import write_features
from chatterscope.tables.export import write_rows


def write_communities(
    folder: Path,
    people: People,
    community: np.ndarray,
    territories: Sequence[shapely.Geometry],
    words: Sequence[Sequence[str]],
    scores: dict[str, float],
) -> None:
    """Communities are numbered from 1. Those with a territory's entry are large enough to show."""
    members = zip(people.names, (community + 1).tolist(), strict=True)
    write_rows(folder / "members.csv", ["person", "community"], members)
    sizes = np.bincount(community)[: len(territories)].tolist()
    rows = [
        {"community": number, "people": size, "words": ", ".join(own)}
        for number, (size, own) in enumerate(zip(sizes, words, strict=True), 1)
    ]
    write_rows(folder / "communities.csv", ["community", "people", "words"], map(dict.values, rows))
    mapped = [index for index, shape in enumerate(territories) if not shape.is_empty]
    write_features(
        folder / "territories.geojson", [territories[i] for i in mapped], [rows[i] for i in mapped]
    )
    counts = {"people": len(people), "ties": people.ties.nnz // 2}
    summary = counts | {"in_small_groups": len(people) - sum(sizes), "scores": scores}
    (folder / "summary.json").write_text(json.dumps(summary, indent=1))
