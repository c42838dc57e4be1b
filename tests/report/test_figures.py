"""Figures as files: complete, repeatable, and in any script."""

import os
import subprocess
import sys

import numpy as np
import pytest
import shapely
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from PIL import Image

from chatterscope.report.blocks import COLOURS, RAMP, Chart, Layer, Map, Series
from chatterscope.report.cloud import pack
from chatterscope.report.fonts import fonts_for
from chatterscope.report.sheet import text_width
from chatterscope.report.static import save, save_side_by_side

UNASSIGNED = "\U0003fff0"  # no font has it
LONG = "a long name for a thing " * 4


def bars(*names):
    return Chart("", "Words", [Series("posts", range(1, len(names) + 1), names, "bars")])


def boxes(box, count=2):
    shapes = np.array([shapely.box(*box)])
    return Map("", LONG, box, [Layer(f"{LONG}{n}", shapes, RAMP[-1]) for n in range(count)], LONG)


FIGURES = {
    "long names": bars(LONG, "$5 and $6"),
    "one day": Chart("", LONG, [Series("", ["2020-01-01"], [0])], dates=True),
    "gaps": Chart("", "", [Series("a", [1, 2, 3], [1e9, None, 2]), Series("b", [], [], "points")]),
    "nothing": Chart("", "", [Series("a", [], [])], "x", "y", dates=True),
    "many points": Chart("", "", [Series("a", range(400), range(400), "points")]),
    "wide map": boxes([170, 10, 190, 10.5]),
    "tall map with many keys": boxes([0, 0, 0.01, 1], 30),
}


def pixels(path):
    return np.asarray(Image.open(path).convert("RGB"))


@pytest.mark.parametrize("name", FIGURES)
def test_a_figure_stays_on_its_sheet_and_repeats_exactly(name, tmp_path):
    for copy in "ab":
        save(FIGURES[name], tmp_path / f"{copy}.png", tmp_path / f"{copy}.svg")
    for kind in ("png", "svg"):
        assert (tmp_path / f"a.{kind}").read_bytes() == (tmp_path / f"b.{kind}").read_bytes()
    ink = (pixels(tmp_path / "a.png") < 255).any(2)
    assert ink.any() and not ink[[0, -1]].any() and not ink[:, [0, -1]].any()


def test_bars_are_as_long_as_their_values(tmp_path):
    save(bars("one", "two"), tmp_path / "a.png")
    lengths = (pixels(tmp_path / "a.png") == list(bytes.fromhex(COLOURS[0][1:]))).all(2).sum(1)
    lengths = lengths[lengths > 0]
    assert lengths[-1] / lengths[0] == pytest.approx(2, abs=0.03)


def test_small_maps_share_their_extent_and_have_a_legend_and_a_scale(tmp_path):
    save_side_by_side([boxes([0, 0, 1, 1], 1), boxes([5, 0, 6, 1], 1)], tmp_path / "a.svg")
    drawn = (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert drawn.count("<!-- 100 km -->") == 2 and drawn.count("thing 0 -->") == 1


def test_a_missing_font_is_named_on_the_figure(tmp_path):
    save(bars("plain", "حريق", "שריפה"), tmp_path / "a.svg")
    save(bars(UNASSIGNED), tmp_path / "b.svg")
    assert "font is missing" not in (tmp_path / "a.svg").read_text(encoding="utf-8")
    assert "font is missing for some symbols" in (tmp_path / "b.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(("word", "script"), [("बुखार", "Devanagari"), ("地震", "Han")])
def test_a_script_has_a_font_or_is_named(word, script):
    families, missing = fonts_for(word)
    assert missing == {script} or (len(families) > 1 and not missing)


def test_arabic_letters_join():
    assert text_width("سسسس") < 0.9 * 4 * text_width("س")


@pytest.mark.skipif(sys.platform != "linux", reason="installs a font in the way of Linux")
def test_a_font_installed_after_the_first_figure_is_used(tmp_path):
    code = "from chatterscope.report.fonts import *; print(fonts_for('\\U0003fff0'))"
    folders = {"XDG_DATA_HOME": str(tmp_path), "MPLCONFIGDIR": str(tmp_path / "cache")}

    def found():
        return subprocess.check_output([sys.executable, "-c", code], env=os.environ | folders)

    assert b"some symbols" in found()
    font = FontBuilder(1000)
    font.setupGlyphOrder([".notdef", "sign"])
    font.setupCharacterMap({ord(UNASSIGNED): "sign"})
    font.setupGlyf(dict.fromkeys([".notdef", "sign"], TTGlyphPen(None).glyph()))
    font.setupHorizontalMetrics(dict.fromkeys([".notdef", "sign"], (500, 0)))
    font.setupHorizontalHeader()
    font.setupNameTable({"familyName": "Late", "styleName": "Regular"})
    font.setupOS2()
    font.setupPost()
    (tmp_path / "fonts").mkdir()
    font.save(tmp_path / "fonts/late.ttf")
    assert b"'Late'), missing=frozenset()" in found()


def test_a_clouds_words_do_not_overlap():
    weights = {f"word{'s' * (rank % 7)}{rank}": 1 / rank for rank in range(1, 61)}
    placed = [
        shapely.box(x - reach, y - size / 2, x + reach, y + size / 2)
        for word, size, x, y in pack(weights, 310, 185)
        for reach in [text_width(word, size) / 2]
    ]
    whole = shapely.union_all(placed)
    assert len(placed) == 60 and whole.within(shapely.box(0, 0, 310, 185))
    assert whole.area == pytest.approx(shapely.area(placed).sum())
