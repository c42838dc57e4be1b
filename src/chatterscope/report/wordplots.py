"""The paper's pictures of words: clouds, the pyramid plot and dendrograms."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import dendrogram

from chatterscope.report.blocks import COLOURS, Chart, Series
from chatterscope.report.cloud import pack
from chatterscope.report.panels import MARGIN, TITLE_SIZE, Key, Legend, Panel, Scale
from chatterscope.report.sheet import Sheet
from chatterscope.report.static import save

_CLOUD_TERMS = 60
_CLOUD_WIDTH, _CLOUD_HEIGHT = 310.0, 185.0
_TREE_WIDTH, _TREE_HEIGHT = 250.0, 340.0
_TITLE_HEIGHT = 24.0
_PYRAMID_TERMS = 30


def save_exploration(
    folder: Path, counts: pd.DataFrame, trees: Mapping[str, dict[str, Any]], relevant: list[str]
) -> None:
    """Those of the pictures that there are labels and words for."""

    def paths(name: str) -> list[Path]:
        return [folder / f"{name}.png", folder / f"{name}.svg"]

    # The relevant labels first, so that they have one colour in every picture.
    counts = counts[sorted(counts.columns, key=lambda label: label not in relevant)]
    if len(counts):
        save_clouds(counts, *paths("clouds"))
    if len(counts) and counts.columns.isin(relevant).any() and counts.shape[1] > 1:
        save(pyramid(counts, relevant, "pyramid"), *paths("pyramid"))
    if trees:
        save_dendrograms(trees, *paths("dendrogram"))


def save_clouds(counts: pd.DataFrame, *paths: Path) -> None:
    """For words and for bigrams: what all labels share, and what sets each label apart."""
    colours = dict(zip(counts.columns, np.resize(COLOURS[:7], counts.shape[1]), strict=True))
    legend = Legend([Key(str(label), colour) for label, colour in colours.items()])
    right = 2 * (_CLOUD_WIDTH + MARGIN)
    row_height = _CLOUD_HEIGHT + _TITLE_HEIGHT + MARGIN
    sheet = Sheet(right + legend.width + MARGIN, 2 * row_height)
    for kind, bottom in (("word", row_height + MARGIN), ("bigram", MARGIN)):
        part = counts[counts.index.get_level_values("kind") == kind].droplevel("kind")
        shares = part / part.sum().clip(lower=1)
        excess = shares.sub(shares.mean(axis=1), axis=0)
        title = f"{kind.capitalize()}s that all labels share"
        _cloud(sheet, MARGIN, bottom, title, shares.min(axis=1), {})
        title = f"{kind.capitalize()}s that set a label apart"
        owners = excess.idxmax(axis=1).map(colours).to_dict()
        _cloud(sheet, right - _CLOUD_WIDTH, bottom, title, excess.max(axis=1), owners)
    legend.draw(sheet, right, sheet.height - _TITLE_HEIGHT)
    sheet.save(paths)


def pyramid(counts: pd.DataFrame, relevant: list[str], name: str) -> Chart:
    """The words whose frequency differs most, each side scaled so that its top word is 100."""
    words = counts[counts.index.get_level_values("kind") == "word"].droplevel("kind")
    is_relevant = words.columns.isin(relevant)
    sides = [words.loc[:, side].sum(axis=1) for side in (is_relevant, ~is_relevant)]
    right, left = (100 * side / max(side.max(), 1) for side in sides)
    shared = (right > 0) & (left > 0)
    difference = (right - left)[shared if shared.sum() >= _PYRAMID_TERMS else slice(None)]
    order = (
        difference[difference.abs().nlargest(_PYRAMID_TERMS).index]
        .sort_values(ascending=False)
        .index
    )
    series = [
        Series("relevant", right[order].tolist(), list(order), "bars"),
        Series("not relevant", (-left[order]).tolist(), list(order), "bars"),
    ]
    return Chart(name, "Words whose use differs most", series, "Posts, as % of the side's top word")


def save_dendrograms(trees: Mapping[str, dict[str, Any]], *paths: Path) -> None:
    drawings = [
        dendrogram(np.array(tree["linkage"]), labels=tree["words"], no_plot=True)
        for tree in trees.values()
    ]
    leaves = [Scale.of_names(drawing["ivl"][::-1]) for drawing in drawings]
    rights = np.cumsum([MARGIN + scale.width() + _TREE_WIDTH for scale in leaves])
    sheet = Sheet(rights[-1] + 2 * MARGIN, _TREE_HEIGHT + 2 * _TITLE_HEIGHT + 2 * MARGIN)
    top = sheet.height - _TITLE_HEIGHT
    for label, drawing, up, right in zip(trees, drawings, leaves, rights, strict=True):
        # SciPy sets the leaves at 5, 15, 25... A NaN parts each fork from the next.
        distances, places = (
            np.pad(drawing[name], ((0, 0), (0, 1)), constant_values=np.nan).ravel()
            for name in ("dcoord", "icoord")
        )
        longest = 1.05 * np.nanmax(distances) or 1
        across = Scale.of_numbers(0, longest, "Distance between the words' posts")
        panel = Panel(sheet, (right - _TREE_WIDTH, top - _TREE_HEIGHT, right, top), across, up)
        rows = len(up.names) - 0.5 - places / 10
        sheet.line(panel.x(distances), panel.y(rows), COLOURS[0], 1.2)
        sheet.text(panel.box[0], top + _TITLE_HEIGHT / 2, str(label), TITLE_SIZE)
        panel.draw_scales()
    sheet.save(paths)


def _cloud(
    sheet: Sheet,
    left: float,
    bottom: float,
    title: str,
    weights: pd.Series,
    colours: Mapping[str, str],
) -> None:
    sheet.text(left, bottom + _CLOUD_HEIGHT + _TITLE_HEIGHT / 2, title, TITLE_SIZE)
    weights = weights[weights > 0].nlargest(_CLOUD_TERMS)
    if weights.empty:
        middle = left + _CLOUD_WIDTH / 2, bottom + _CLOUD_HEIGHT / 2
        sheet.text(*middle, "none", align="centre", colour="grey")
        return
    for word, size, x, y in pack(weights.to_dict(), _CLOUD_WIDTH, _CLOUD_HEIGHT):
        sheet.text(left + x, bottom + y, word, size, "centre", colours.get(word, "#444444"))
