"""The files in `communities/{name}/`. Only `members.csv` is private."""

import json
from pathlib import Path

import numpy as np

from chatterscope.communities.analysis import Communities
from chatterscope.communities.detection import TABLE
from chatterscope.space.geojson import write_features
from chatterscope.tables.export import write_rows


def write_communities(folder: Path, found: Communities) -> None:
    """Communities are numbered from 1."""
    people, territories = found.people, found.territories
    members = zip(people.names, (found.membership + 1).tolist(), strict=True)
    write_rows(folder / "members.csv", ["person", "community"], members)
    sizes = np.bincount(found.membership)[: len(territories)].tolist()
    rows = [
        {"community": number, "people": size, "words": ", ".join(own)}
        for number, (size, own) in enumerate(zip(sizes, found.words, strict=True), 1)
    ]
    write_rows(folder / "communities.csv", ["community", "people", "words"], map(dict.values, rows))
    mapped = [index for index, shape in enumerate(territories) if not shape.is_empty]
    write_features(
        folder / "territories.geojson", [territories[i] for i in mapped], [rows[i] for i in mapped]
    )
    if found.table:
        write_rows(folder / "table.csv", TABLE, found.table)
    summary = {
        "people": len(people),
        "ties": people.ties.nnz // 2,
        "ties_sampled": people.ties_sampled,
        "people_with_ties": int(np.count_nonzero(np.diff(people.ties.indptr))),
        "in_small_groups": len(people) - sum(sizes),
        "scores": found.scores,
        "table": bool(found.table),
    }
    (folder / "summary.json").write_text(json.dumps(summary, indent=1))
