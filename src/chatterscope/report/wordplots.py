"""The paper's pictures of words: clouds, the pyramid plot and dendrograms."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.font_manager import findfont
from matplotlib.patches import Patch
from scipy.cluster.hierarchy import dendrogram
from wordcloud import WordCloud

from chatterscope.report.blocks import COLOURS, Chart, Series
from chatterscope.report.static import canvas, save

_CLOUD_TERMS = 60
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
    with canvas(paths, 9, 6) as sheet:
        for kind, (left, right) in zip(("word", "bigram"), sheet.subplots(2, 2), strict=True):
            part = counts[counts.index.get_level_values("kind") == kind].droplevel("kind")
            shares = part / part.sum().clip(lower=1)
            excess = shares.sub(shares.mean(axis=1), axis=0)
            _cloud(left, f"{kind.capitalize()}s that all labels share", shares.min(axis=1), {})
            owners = excess.idxmax(axis=1).map(colours)
            _cloud(
                right, f"{kind.capitalize()}s that set a label apart", excess.max(axis=1), owners
            )
        keys = [Patch(color=colour) for colour in colours.values()]
        sheet.legend(keys, list(colours), loc="outside lower right", ncols=5)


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
    with canvas(paths, max(4.5 * len(trees), 6), 5.5) as sheet:
        panels = sheet.subplots(1, len(trees), squeeze=False)[0]
        for axes, (label, tree) in zip(panels, trees.items(), strict=True):
            style = {"orientation": "right", "color_threshold": 0, "leaf_font_size": 8}
            dendrogram(np.array(tree["linkage"]), labels=tree["words"], ax=axes, **style)
            axes.set(title=label, xlabel="Distance between the words' posts")


def _cloud(
    axes: Axes, title: str, sizes: pd.Series, colours: Mapping[str, str] | pd.Series
) -> None:
    axes.set_title(title)
    axes.set_axis_off()
    sizes = sizes[sizes > 0].nlargest(_CLOUD_TERMS)
    if sizes.empty:
        axes.text(0.5, 0.5, "none", horizontalalignment="center", color="grey")
        return
    cloud = WordCloud(
        font_path=str(findfont("DejaVu Sans")),
        width=330,
        height=190,
        scale=2,
        max_font_size=36,
        background_color="white",
        prefer_horizontal=1,
        color_func=lambda word, **_: colours.get(word, "#444444"),
        random_state=0,
    )
    axes.imshow(cloud.generate_from_frequencies(sizes.to_dict()).to_array())
