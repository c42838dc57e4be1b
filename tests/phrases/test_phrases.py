import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pytest
import shapely

from chatterscope.errors import UserError
from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.corpus import AreaCorpus
from chatterscope.phrases.files import write_geojson
from chatterscope.phrases.model import CellModels, Mixing
from chatterscope.phrases.query import where
from chatterscope.posts.store import SCHEMA, write_posts
from chatterscope.posts.text import tokenise
from chatterscope.space.cells import Cells
from chatterscope.space.geojson import write_features
from chatterscope.space.located import read_area

SETTINGS = {"account_limit": 1, "min_accounts": 3, "segment": False}
AREA = {"name": "town", "bbox": [0, 0, 2, 2], "grid": 2}


def table(posts):
    """From (text, author, lon, lat)."""
    texts, authors, lon, lat = zip(*posts, strict=True)
    columns = {"author": [*map(str, authors)], "lon": lon, "lat": lat}
    return pa.table({"tokens": tokenise(pa.array(texts)), **columns})


def corpus(posts, area=AREA):
    return AreaCorpus.of(table(posts), Cells.of_area(area), stop_words=[])[0]


def atlas(posts, area=AREA):
    return Atlas.fit(corpus(posts, area), Mixing(), SETTINGS)


def chatter(size=600, west=0):
    random = np.random.default_rng(1)
    texts = [" ".join(f"w{n % 40}" for n in random.zipf(1.2, 5)) for _ in range(size)]
    lon = (west + 2 * random.random(size) + 180) % 360 - 180
    return list(zip(texts, range(size), lon, 2 * random.random(size), strict=True))


def saying(phrase, lon, lat, authors):
    return [(phrase, author, lon, lat) for author in authors]


@pytest.mark.parametrize("smoothing", ["kneser-ney", "interpolated"])
def test_each_cells_model_sums_to_one(smoothing):
    models = CellModels.fit(corpus([*chatter(60), ("once", 0, 0.1, 0.1)], AREA | {"grid": 4}))
    word, cell = np.arange(models.size)[:, None], np.arange(16)[None]
    assert models.first(word, cell, 30).sum(0) == pytest.approx(1)
    for before in range(models.size):
        for chances in models.following(np.array(before), word, cell, smoothing):
            assert chances.sum(0) == pytest.approx(1)


def discounted(counts, all_counts, word, lower):
    """One level of modified Kneser-Ney, as Chen and Goodman give it."""
    n = Counter(all_counts.values())
    discounts = [0.5, 1, 1.5]
    if n[1] and n[2] and n[3]:
        found = [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)]
        discounts = found if all(0 < d < k for k, d in enumerate(found, 1)) else discounts
    taken = {w: discounts[min(count, 3) - 1] for w, count in counts.items()}
    if not counts:
        return lower
    return (counts[word] - taken.get(word, 0) + sum(taken.values()) * lower) / counts.total()


def plain_kneser_ney(texts, before, word, base):
    pairs = Counter(pair for text in texts for pair in pairwise(text.split()))
    continuations = Counter(second for _, second in pairs)
    lower = discounted(continuations, continuations, word, base)
    after = Counter({second: n for (first, second), n in pairs.items() if first == before})
    return discounted(after, pairs, word, lower), lower


def test_a_small_model_matches_plain_kneser_ney():
    posts = chatter()
    fitted = corpus(posts)
    models = CellModels.fit(fitted, account_limit=0)
    assert models.size == 41
    everywhere, here = [p[0] for p in posts], [p[0] for p in posts if max(p[2:]) < 1]
    for pair in [("w1", "w2"), ("w1", "w1"), ("w30", "w31"), ("w7", "w39")]:
        area, area_lower = plain_kneser_ney(everywhere, *pair, 1 / 41)
        local, _ = plain_kneser_ney(here, *pair, area_lower)
        before, word = models.word_of_term[fitted.posts.numbers(pair)][:, None]
        assert np.ravel(models.following(before, word, np.array([0]))) == pytest.approx(
            [local, area]
        )


def test_a_bot_does_not_move_the_peak():
    posts = chatter() + saying("clock tower", 1.5, 1.5, range(8))
    posts += saying("clock tower", 0.5, 0.5, [1, 2, 3] + ["bot"] * 500)
    assert where(atlas(posts), "Clock Tower").rows[0]["cell"] == "r2c2"


def test_an_unsaid_phrase_gets_no_map():
    answer = where(atlas(chatter()), "clock tower")
    assert not answer.rows and "Nobody said" in answer.message


def test_a_few_accounts_are_never_singled_out():
    posts = chatter() + saying("clock tower", 0.5, 0.5, [1, 2] * 20)
    assert not where(atlas(posts), "clock tower").rows
    rows = where(atlas(posts + saying("clock tower", 1.5, 1.5, range(5))), "clock tower").rows
    quiet = [row for row in rows if row["cell"] != "r2c2"]
    lifts = [row["lift"] for row in quiet]
    assert max(lifts) < 1.1 * min(lifts)
    assert {row["phrase_accounts"] for row in quiet} == {None}


def test_a_box_across_the_180th_meridian(tmp_path):
    area = AREA | {"bbox": [179, 0, -179, 2], "grid": 3}
    fitted = atlas(chatter(west=179) + saying("reef", -179.2, 0.2, range(9)), area)
    answer = where(fitted, "reef")
    assert answer.rows[0]["west"] < -179.2 < answer.rows[0]["east"]
    write_geojson(tmp_path / "a.geojson", answer, fitted.corpus.cells)
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    assert shapely.area(shapes).sum() == pytest.approx(4, rel=1e-5)
    assert np.abs(shapely.total_bounds(shapes)).max() <= 180


def test_the_users_polygons_as_cells(tmp_path):
    halves = [shapely.Polygon([(0, 0), (2, 2), corner]) for corner in ((0, 2), (2, 0))]
    write_features(tmp_path / "c.geojson", halves, [{"NAME": "Upper"}, {"NAME": "Lower"}])
    area = {"name": "town", "cells": str(tmp_path / "c.geojson")}
    answer = where(atlas(chatter() + saying("reef", 1.5, 0.5, range(9)), area), "reef")
    assert [row["cell"] for row in answer.rows] == ["Lower", "Upper"]


@pytest.mark.parametrize(
    ("point", "cause"),
    [((None, None), "no post has a point"), ((40.5, -73.5), "swapped"), ((9, 9), "elsewhere")],
)
def test_an_empty_area_names_its_cause(tmp_path, point, cause):
    post = {"time": 0, "lon": point[0], "lat": point[1]}
    write_posts(tmp_path / "p.parquet", [pa.Table.from_pylist([post], SCHEMA)])
    with pytest.raises(UserError, match=cause):
        read_area([tmp_path / "p.parquet"], ["lon"], AREA | {"bbox": [-74, 40, -73, 41]})
