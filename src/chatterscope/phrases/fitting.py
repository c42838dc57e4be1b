"""From posts to an atlas: for a configured area, or zoomed in on a box of an earlier one."""

import re
from dataclasses import replace
from typing import Any

from chatterscope.config import validate
from chatterscope.phrases.atlas import Atlas, Fitting
from chatterscope.phrases.evaluation import evaluate
from chatterscope.phrases.model import CellModels, Mixing
from chatterscope.posts.buckets import Span
from chatterscope.posts.store import Store
from chatterscope.settings import Area, Settings
from chatterscope.space.cells import Cells
from chatterscope.space.located import Selection
from chatterscope.space.outline import Outline


def fit_area(store: Store, area: Area, settings: Settings) -> tuple[Atlas, list[tuple[Any, ...]]]:
    """The atlas, and its evaluation."""
    model = settings.phrase_model
    fitting = Fitting(
        area=area.name,
        grid=area.grid,
        timezone=settings.timezone,
        stop_words=None if settings.stop_words is None else list(settings.stop_words),
        frequent_stop_words=model.frequent_stop_words,
        account_limit=model.account_limit,
        min_accounts=settings.min_accounts,
    )
    selection = Selection.of(store, settings.timezone, area)
    counts, corpus, points = fitting.read(selection, Cells.of_area(area))
    weights = {"cell_weight": model.cell_weight, "area_words": model.area_words}
    given = {name: value for name, value in weights.items() if value is not None}
    mixing = Mixing(smoothing=model.smoothing, **given)
    free = weights.keys() - given.keys()
    mixing, rows = evaluate(corpus, points, mixing, free, model.account_limit, settings.seed)
    models = CellModels.fit(corpus, model.account_limit)
    return Atlas(selection, counts, corpus, models, mixing, fitting), rows


def zoom(atlas: Atlas, **changes: Any) -> Atlas:
    """Refit with another `bbox`, `grid`, `start` or `end`, keeping the weights that were chosen."""
    changes = {key: value for key, value in changes.items() if value}
    if isinstance(changes.get("bbox"), str):
        changes["bbox"] = re.findall(r"[^\s,;\[\]]+", changes["bbox"])
    fitting, selection, cells = atlas.fitting, atlas.selection, atlas.corpus.cells
    area = validate({"name": "zoom", "bbox": [0, 0, 1, 1], "grid": fitting.grid, **changes}, Area)
    asked, old = area.span(fitting.timezone), selection.span
    span = Span(asked.start if area.start else old.start, asked.end if area.end else old.end)
    outline = selection.outline
    if "bbox" in changes:
        outline, fitting = Outline.of_area(area), replace(fitting, area=str(changes["bbox"]))
    if outline and ("bbox" in changes or not cells.polygons):
        cells = Cells.grid(outline, area.grid)
    return Atlas.fit(Selection(selection.store, span, outline), cells, atlas.mixing, fitting)
