"""Relevance filters, topic by topic."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from chatterscope.report.blocks import Heading, Picture, Section, Table
from chatterscope.tables.export import read_frame

_PICTURES = {
    "clouds": "Commonality and comparison clouds",
    "pyramid": "Pyramid plot",
    "dendrogram": "Words that occur together",
}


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
