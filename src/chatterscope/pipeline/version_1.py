"""Take over a results folder of format version 1, which has no receipts."""

import csv
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chatterscope.pipeline.receipts import Ledger, Receipt, Written, is_cache, write_whole
from chatterscope.relevance.typed import key_times_path
from chatterscope.tables.names import file_names

JOB = "version_1"
_MASKED_MORE_FULLY = r"(?i)@|e-mail|u/|\.[a-z]{2}|\b(?:dot|punto|ponto|punkt|point|nokta)\b"
_SIGNS = ("work/brief.json", "logs/catalog_months.log", "*/.snakemake_timestamp")
# The names that it wrote, by folder. Any other file there is the user's.
_FILES = {
    "ingest": "accounting.csv rejects.csv skipped.csv daily.csv summary.json",
    "embeddings": "????-??-??.bin vectors.arrow objective.csv",
    "quality": "similarity.csv",
    "movers": "terms.csv",
    "classifiers": "metrics.csv thresholds.csv discovered.csv clusters.csv layout.csv summary.json "
    "scored/*.terms.csv scored/*.buckets.csv",
    "warnings": "alarms.csv terms.csv volume.csv watch.csv",
    "phrases/*": "_phrases.csv _evaluation.csv",
    "relevance/*": "predictions.parquet to_label.csv summary.json metrics.csv class_metrics.csv "
    "confusion.csv",
    "relevance/*/exploration": "terms.csv themes.csv clouds.[ps][nv]g pyramid.[ps][nv]g "
    "dendrogram.[ps][nv]g",
    "hotspots/*": "hotspots.geojson gi_star.geojson populated.geojson hotspots.png gi_star.png "
    "filters.png windows.png similarity.csv windows.csv summary.json */*.rate.geojson "
    "*/*.gi_star.geojson",
    "communities/*": "members.csv communities.csv territories.geojson summary.json table.csv",
    "report": "index.html",
    "report/figures": "umap-????-??-??.[ps][nv]g watch-volume.[ps][nv]g "
    "cluster-incidence.[ps][nv]g similarity.[ps][nv]g posts-per-day.[ps][nv]g",
    "work": "brief.json dumps/* months/* buckets/* snapshots/* ppmi/* small_vectors/* "
    "clustering/* baseline/*/* areas/*/*",
}


def is_unadopted(ledger: Ledger) -> bool:
    signs = (path for sign in _SIGNS for path in ledger.results.glob(sign))
    return next(signs, None) is not None and not ledger.jobs()


def is_demo(results: Path) -> bool:
    return (results / "logs/generate_demo.log").exists()


def dumps(results: Path) -> list[str]:
    indexes = (json.loads(path.read_bytes()) for path in results.glob("work/dumps/*.json"))
    return [entry["file"] for index in indexes for entry in index if entry["counts"].get("records")]


def adopt(ledger: Ledger, generated: list[str]) -> None:
    """List its files as leftovers: a job may replace them, and `clean` removes the rest."""
    # Not the demo's labels, to which the explorer may have added.
    paths = [*_written(ledger.results), *map(Path, generated[: is_demo(ledger.results)])]
    names = {ledger.name(path): path for path in paths if path.is_file()}
    leftovers = {name: Written.of(path, is_cache(name)) for name, path in names.items()}
    for predictions in ledger.results.glob("relevance/*/predictions.parquet"):
        _note_label_times(
            ledger.results, predictions, [p for p in paths if p.parent.name == "posts"]
        )
    ledger.save(Receipt(JOB, leftovers=leftovers))


def _note_label_times(results: Path, predictions: Path, months: list[Path]) -> None:
    """A `post_key` hashes the stored text, and some handles in it are now masked more fully."""
    import pandas as pd

    from chatterscope.posts.store import PLATFORM_ID_LENGTH
    from chatterscope.relevance.labels import post_keys

    ids = pd.read_parquet(predictions, columns=["id"])["id"]
    ids = ids[ids.str.len() < PLATFORM_ID_LENGTH].tolist()
    times: dict[str, float] = {}
    for month in months if ids else ():
        posts = pd.read_parquet(month, columns=["time", "text"], filters=[("id", "in", ids)])
        posts = posts[posts["text"].str.contains(_MASKED_MORE_FULLY)]
        times |= dict(
            zip(post_keys(posts), map(pd.Timestamp.timestamp, posts["time"]), strict=True)
        )
    if times:
        write_whole(key_times_path(results, predictions.parent.name), json.dumps(times))


def _written(results: Path) -> Iterator[Path]:
    for folder, names in _FILES.items():
        for name in (*names.split(), ".snakemake_timestamp"):
            yield from results.glob(f"{folder}/{name}")
    figures = [f"territories-{one.name}" for one in results.glob("communities/*/")]
    for topic in results.glob("hotspots/*/"):
        figures += [f"hotspots-{topic.name}", f"gi-star-{topic.name}"]
    for listing in results.glob("phrases/*/_phrases.csv"):
        lines = listing.read_text(encoding="utf-8-sig", errors="replace").splitlines()
        for stem in (row.get("file") for row in csv.DictReader(lines)):
            yield from (listing.parent / f"{stem}.{kind}" for kind in ("csv", "geojson", "png"))
            figures.append(f"phrase-{listing.parent.name}-{stem}")
    for stem in file_names(figures).values():
        yield from (results / f"report/figures/{stem}.{kind}" for kind in ("png", "svg"))
    for month in results.glob("posts/????-??.parquet"):
        with suppress(OSError), month.open("rb") as file:
            # Its footer names columns that no dump has.
            file.seek(-8, 2)
            file.seek(-8 - int.from_bytes(file.read(4), "little"), 2)
            footer = file.read()
            yield from [month] * all(name in footer for name in (b"handle", b"tokens", b"ties"))
