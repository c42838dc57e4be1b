"""Phrase maps."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from chatterscope.phrases.files import EVALUATION, SUMMARY, write_csv, write_geojson
from chatterscope.phrases.query import Answer
from chatterscope.report.blocks import GREY, Heading, Layer, Map, Section, Table, graded
from chatterscope.space.cells import Cells
from chatterscope.space.geojson import read_features
from chatterscope.tables.export import read_frame

_MOST_CELLS, _MOST_DESCRIBED = 2500, 900
_MODELS = {
    "chatterscope": "this model",
    "prior": "always the busiest cell",
    "paper": "the source paper's model",
}


def phrase_map(name: str, title: str, shapes: np.ndarray, rows: Sequence[dict[str, Any]]) -> Map:
    """`rows` are an answer's, likeliest first. Only cells with evidence are coloured."""
    box = shapely.total_bounds(shapes)
    shapes, rows = shapes[:_MOST_CELLS], rows[:_MOST_CELLS]
    backed = np.array([bool(row["phrase_accounts"]) for row in rows])
    posterior = np.array([100 * row["posterior"] for row in rows])
    notes = np.array([describe(row) for row in rows])
    edges = sorted(
        {0, *(float(f"{posterior[backed].max() / 2.5**step:.1g}") for step in range(1, 6))}
    )
    silent = notes[~backed].tolist() if len(shapes) <= _MOST_DESCRIBED else []
    layers = [Layer("too few said it", shapes[~backed], GREY, silent)]
    layers += graded(shapes[backed], posterior[backed], notes[backed].tolist(), edges, "{:g}%")
    return Map(name, title, box.tolist(), layers, "Estimated chance")


def save_answer(answer: Answer, cells: Cells, paths: Sequence[Path]) -> None:
    """Write a map in the format of each path's suffix. An answer without a map has no picture."""
    for path in paths:
        if path.suffix == ".csv":
            write_csv(path, answer)
        elif path.suffix == ".geojson":
            write_geojson(path, answer, cells)
        elif answer.rows:
            from chatterscope.report.static import save

            save(phrase_map("", answer.message, cells.shapes()[answer.cells], answer.rows), path)


def describe(row: dict[str, Any]) -> str:
    if not row["phrase_accounts"]:
        return f"{row['cell']}: {row['posts']:,} posts, too few with the phrase"
    return (
        f"{row['cell']}: {row['phrase_accounts']:,} accounts said it in {row['phrase_posts']:,} "
        f"posts; estimated chance {row['posterior']:.1%}; {row['lift']:.1f} times its usual share"
    )


def section(results: Path, areas: Sequence[str]) -> Section:
    guide = (
        "Counts are of the phrase as it was typed. Colours are estimates: the chance that one more "
        "post with the phrase would come from each cell. Busy cells start ahead, so a dark cell "
        "need not be one where the phrase stands out."
    )
    section = Section("phrases", "Where phrases are said", guide)
    for area in areas:
        folder = results / "phrases" / area
        section.blocks.append(Heading(area))
        columns = ["file", "message", "finding"]
        for file, message, finding in read_frame(folder / SUMMARY, columns)[columns].to_numpy():
            shapes, rows = read_features(folder / f"{file}.geojson")
            name = f"phrase-{area}-{file}"
            section.blocks.append(phrase_map(name, message, shapes, rows) if rows else message)
            section.findings.append(f"{area}: " * (len(areas) > 1) + (finding or message))
        scores = read_frame(folder / EVALUATION)
        if len(scores):
            scores["model"] = scores["model"].map(_MODELS)
            header = ["model", "perplexity", "right cell", "median error (km)"]
            guesses = [[m, p, f"{a:.1%}", km] for m, p, a, km in scores.iloc[:, :4].to_numpy()]
            section.blocks.append(
                Table("Guessing the cell of a new account's post", header, guesses)
            )
    return section
