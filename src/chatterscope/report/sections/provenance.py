"""How the results were made: the config, the versions and the inputs' checksums."""

from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

import yaml

from chatterscope.report.blocks import Code, Section, Table
from chatterscope.tables.export import read_frame
from chatterscope.tables.lists import is_list_file_name

_PACKAGES = (
    "chatterscope snakemake numpy scipy pandas pyarrow scikit-learn umap-learn shapely igraph"
)
_LISTED_FILES = 200
# Paths and account lists can name people.
_PRIVATE_KEYS = {
    *("path", "results", "pseudonym_key", "exclude", "news", "not_news", "labels", "training"),
    *("visits", "ties", "truth", "regions", "passages"),
    *("lexicons", "boundary", "cells", "similarity_sets", "score"),
}


def section(results: Path, config: dict[str, Any]) -> Section:
    tables = {
        f"{community['name']}: {key}": community[key]
        for community in config.get("communities", [])
        for key in ("visits", "ties")
        if key in community
    }
    tables |= {
        f"{topic['name']}: {key} {number}": path
        for topic in config.get("topics", [])
        for key in ("labels", "training")
        for number, path in enumerate(topic.get(key, []), 1)
    }
    checksums = [
        [name, sha256(Path(path).read_bytes()).hexdigest()]
        for name, path in tables.items()
        if Path(path).name != "to_label.csv"  # which each run writes anew
    ]
    if "inputs" in config:
        dumps = read_frame(results / "ingest" / "accounting.csv", ["sha256"])["sha256"]
        checksums += [[f"dump {n}", digest] for n, digest in enumerate(dumps[:_LISTED_FILES], 1)]
    return Section(
        "provenance",
        "How this was made",
        "File names and account lists are withheld, as they can name people.",
        [
            Code(
                yaml.safe_dump(
                    _shareable(config), allow_unicode=True, sort_keys=False, default_flow_style=None
                )
            ),
            Table(
                "Versions",
                ["package", "version"],
                [[n, version(n)] for n in _PACKAGES.split()],
                True,
            ),
            Table(
                "Input checksums (dumps by their row in ingest/accounting.csv)",
                ["file", "SHA-256"],
                checksums,
                folded=True,
            ),
        ],
    )


def _shareable(value: Any, key: str = "") -> Any:
    is_list_file = key in ("watch", "stop_words", "place_names") and isinstance(value, str)
    if key == "watch" and isinstance(value, list):
        return ["(withheld)" if is_list_file_name(entry) else entry for entry in value]
    if key in _PRIVATE_KEYS or (is_list_file and value != "health"):
        return "(withheld)"
    if isinstance(value, dict):
        return {name: _shareable(item, name) for name, item in value.items()}
    return [_shareable(item) for item in value] if isinstance(value, list) else value
