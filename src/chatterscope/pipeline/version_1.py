"""Take over a results folder of format version 1, which has no receipts."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from chatterscope.pipeline.receipts import Ledger, Receipt, Written, is_cache, write_whole
from chatterscope.relevance.typed import key_times_path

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
    "report/figures": "phrase-*g hotspots-*g gi-star-*g territories-*g umap-*g watch-volume.*g "
    "cluster-incidence.*g similarity.*g posts-per-day.*g",
    "work": "brief.json dumps/* months/* buckets/* snapshots/* ppmi/* small_vectors/* "
    "clustering/* baseline/*/* areas/*/*",
}


def is_unadopted(ledger: Ledger) -> bool:
    signs = (path for sign in _SIGNS for path in ledger.results.glob(sign))
    return next(signs, None) is not None and not ledger.jobs()


def dumps(results: Path) -> list[str]:
    indexes = (json.loads(path.read_bytes()) for path in results.glob("work/dumps/*.json"))
    return [entry["file"] for index in indexes for entry in index]


def adopt(ledger: Ledger, generated: list[str]) -> None:
    """List its files as leftovers: a job may replace them, and `clean` removes the rest."""
    demo = (ledger.results / "logs/generate_demo.log").exists()
    # Not the demo's labels, to which the explorer may have added.
    paths = [*_written(ledger.results), *map(Path, generated[:demo])]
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
    times = {}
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
    for listing in results.glob("phrases/*/_phrases.csv"):
        listed = listing.read_text(encoding="utf-8")
        yield from (path for path in listing.parent.iterdir() if f",{path.stem}," in listed)
    for month in results.glob("posts/????-??.parquet"):
        with suppress(OSError), month.open("rb") as file:
            # Its footer names columns that no dump has.
            file.seek(-8, 2)
            file.seek(-8 - int.from_bytes(file.read(4), "little"), 2)
            footer = file.read()
            yield from [month] * all(name in footer for name in (b"handle", b"tokens", b"ties"))
