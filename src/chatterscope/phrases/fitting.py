"""From posts to an atlas: for a configured area, or zoomed in on a box of an earlier one."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.corpus import COLUMNS, AreaCorpus
from chatterscope.phrases.evaluation import evaluate
from chatterscope.phrases.model import Mixing
from chatterscope.space.cells import Cells
from chatterscope.space.located import read_area


def fit_area(
    paths: Sequence[Path], settings: dict[str, Any]
) -> tuple[Atlas, list[tuple[Any, ...]]]:
    """The atlas and its evaluation. `settings` are those of the `fit_cells` rule."""
    corpus, points = _corpus(paths, settings)
    pa.default_memory_pool().release_unused()  # or the posts' memory adds to the fit's
    weights = {name: settings[name] for name in ("cell_weight", "area_words")}
    given = {name: value for name, value in weights.items() if value is not None}
    mixing, rows = evaluate(
        corpus,
        points,
        Mixing(smoothing=settings["smoothing"], **given),
        weights.keys() - given.keys(),
        settings["account_limit"],
        settings["seed"],
    )
    return Atlas.fit(corpus, mixing, settings), rows


def zoom(atlas: Atlas, paths: Sequence[Path], **changes: Any) -> Atlas:
    """Refit with another `bbox`, `grid`, `start` or `end`, keeping the weights that were chosen."""
    from chatterscope.config import validate
    from chatterscope.settings import Area

    changes = {key: value for key, value in changes.items() if value}
    if isinstance(changes.get("bbox"), str):
        changes["bbox"] = re.findall(r"[^\s,;\[\]]+", changes["bbox"])
    checked = validate({"name": "zoom", "bbox": [0, 0, 1, 1], **changes}, Area)
    area = atlas.settings["area"] | checked.model_dump(mode="json", include=set(changes))
    if "bbox" in changes:
        area |= {"name": str(area["bbox"]), "boundary": None, "cells": None}
    settings = atlas.settings | {"area": area}
    return Atlas.fit(_corpus(paths, settings)[0], atlas.mixing, settings)


def _corpus(paths: Sequence[Path], settings: dict[str, Any]) -> tuple[AreaCorpus, np.ndarray]:
    area = settings["area"]
    return AreaCorpus.of(
        read_area(paths, COLUMNS, area),
        Cells.of_area(area),
        settings["stop_words"],
        settings["frequent_stop_words"],
    )
