import json
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import shapely
from helpers import stored

from chatterscope.errors import UserError
from chatterscope.phrases import atlas as atlases
from chatterscope.phrases.files import write_geojson
from chatterscope.phrases.fitting import fit_area
from chatterscope.phrases.model import CellModels
from chatterscope.phrases.query import where
from chatterscope.settings import Area, Settings
from chatterscope.space.geojson import write_features

AREA = {"name": "town", "bbox": [0, 0, 2, 2], "grid": 2}


@pytest.fixture
def atlas(tmp_path_factory):
    def fitted(posts, area=AREA, stop_words=()):
        """From (text, author, lon, lat)."""
        texts, authors, lon, lat = zip(*posts, strict=True)
        columns = {"text": texts, "author": [*map(str, authors)], "lon": lon, "lat": lat}
        store = stored(tmp_path_factory.mktemp("store"), columns, shard_posts=400)
        return fit_area(store, Area(**area), Settings(inputs="x", stop_words=stop_words))[0]

    return fitted


def chatter(size=600, west=0):
    random = np.random.default_rng(1)
    texts = [" ".join(f"w{n % 40}" for n in random.zipf(1.2, 5)) for _ in range(size)]
    lon = (west + 2 * random.random(size) + 180) % 360 - 180
    return list(zip(texts, range(size), lon, 2 * random.random(size), strict=True))


def saying(phrase, lon, lat, authors):
    return [(phrase, author, lon, lat) for author in authors]


@pytest.mark.parametrize("smoothing", ["kneser-ney", "interpolated"])
def test_each_cells_model_sums_to_one(atlas, smoothing):
    models = CellModels.fit(atlas([*chatter(60), ("once", 0, 0.1, 0.1)], AREA | {"grid": 4}).corpus)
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


def test_a_small_model_matches_plain_kneser_ney(atlas):
    posts = chatter()
    fitted = atlas(posts).corpus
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


def test_a_bot_does_not_move_the_peak(atlas):
    posts = chatter() + saying("clock tower", 1.5, 1.5, range(8))
    posts += saying("clock tower", 0.5, 0.5, [1, 2, 3] + ["bot"] * 500)
    assert where(atlas(posts), "Clock Tower").rows[0]["cell"] == "r2c2"


def test_an_unsaid_phrase_gets_no_map(atlas):
    answer = where(atlas(chatter()), "clock tower")
    assert not answer.rows and "Nobody said" in answer.message


def test_a_few_accounts_are_never_singled_out(atlas):
    posts = chatter() + saying("clock tower", 0.5, 0.5, [1, 2] * 20)
    assert not where(atlas(posts), "clock tower").rows
    rows = where(atlas(posts + saying("clock tower", 1.5, 1.5, range(5))), "clock tower").rows
    quiet = [row for row in rows if row["cell"] != "r2c2"]
    lifts = [row["lift"] for row in quiet]
    assert max(lifts) < 1.1 * min(lifts)
    assert {row["phrase_accounts"] for row in quiet} == {None}


def test_a_box_across_the_180th_meridian(atlas, tmp_path):
    area = AREA | {"bbox": [179, 0, -179, 2], "grid": 3}
    fitted = atlas(chatter(west=179) + saying("reef", -179.2, 0.2, range(9)), area)
    answer = where(fitted, "reef")
    assert answer.rows[0]["west"] < -179.2 < answer.rows[0]["east"]
    write_geojson(tmp_path / "a.geojson", answer, fitted.corpus.cells)
    features = json.loads((tmp_path / "a.geojson").read_text())["features"]
    shapes = [shapely.geometry.shape(feature["geometry"]) for feature in features]
    assert shapely.area(shapes).sum() == pytest.approx(4, rel=1e-5)
    assert np.abs(shapely.total_bounds(shapes)).max() <= 180


def test_the_users_polygons_as_cells(atlas, tmp_path):
    halves = [shapely.Polygon([(0, 0), (2, 2), corner]) for corner in ((0, 2), (2, 0))]
    write_features(tmp_path / "c.geojson", halves, [{"NAME": "Upper"}, {"NAME": "Lower"}])
    area = {"name": "town", "cells": str(tmp_path / "c.geojson")}
    answer = where(atlas(chatter() + saying("reef", 1.5, 0.5, range(9)), area), "reef")
    assert [row["cell"] for row in answer.rows] == ["Lower", "Upper"]


@pytest.mark.parametrize(
    ("point", "cause"),
    [((None, None), "no post has a point"), ((40.5, -73.5), "swapped"), ((9, 9), "elsewhere")],
)
def test_an_empty_area_names_its_cause(atlas, point, cause):
    with pytest.raises(UserError, match=cause):
        atlas([("a", "a", *point)], AREA | {"bbox": [-74, 40, -73, 41]})


@pytest.mark.parametrize(
    ("phrase", "accounts"),
    [("#sandy", 5), ("sandy", 12), ("power on", 4), ("7 train", 0), ("pier 17", 1), ("flood*", 6)],
)
def test_a_count_is_of_the_phrase_as_typed(atlas, phrase, accounts):
    said = {"#Sandy": 5, "sandy": 7, "power on": 4, "the power": 9, "A train": 8, "pier 17": 1}
    said |= {"pier 4": 3, "floods": 2, "flooding": 4}
    posts = [(text, f"{text}{n}", 0.5, 0.5) for text, count in said.items() for n in range(count)]
    answer = where(atlas(chatter() + posts, stop_words=None), phrase)
    assert (answer.accounts, answer.posts) == (accounts, accounts)
    assert answer.message.startswith(f"{accounts} account" if accounts else "Nobody said")
    assert [row["phrase_accounts"] for row in answer.top(1)] == [accounts] * (accounts >= 3)


def test_an_estimate_says_which_words_it_used(atlas):
    fitted = atlas(chatter() + saying("the train", 0.5, 0.5, range(9)), stop_words=["the"])
    message = where(fitted, "the 7 train", estimate_unsaid=True).message
    assert "Nobody said" in message and "an estimate from the words “train”" in message
    assert "searched for as “train”" in where(fitted, "train 🚂").message


def test_a_phrase_stands_out_only_where_it_is_commoner_than_usual(atlas):
    town = chatter() + [(text, f"b{n}", 0.5, 0.5) for text, n, *_ in chatter(1400)]
    posts = [
        (f"no power {text}" if n % 20 == 0 else text, *rest) for n, (text, *rest) in enumerate(town)
    ]
    posts += saying("times square", 1.5, 1.5, [*range(20), 1]) + saying(
        "times square", 0.5, 0.5, "abc"
    )
    fitted = atlas(posts + saying("rare words", 0.5, 0.5, "abc"))
    assert where(fitted, "no power").rows[0]["cell"] == "r1c1"
    assert "said everywhere alike" in where(fitted, "no power").finding
    assert "too few to tell" in where(fitted, "rare words").finding
    assert (
        "1.500, 1.500: 21 of its 24 posts are there, by 20 accounts"
        in where(fitted, "times square").finding
    )


def test_the_total_does_not_betray_the_one_hidden_cell(atlas):
    corners = [(0.5, 0.5, "abcde"), (1.5, 0.5, "fghi"), (0.5, 1.5, "jkl"), (1.5, 1.5, "m")]
    answer = where(
        atlas(chatter() + [p for corner in corners for p in saying("reef", *corner)]), "reef"
    )
    assert [row["phrase_accounts"] for row in answer.rows].count(None) == 2


def test_counts_stay_exact_when_the_models_see_a_sample(atlas, monkeypatch):
    monkeypatch.setattr(atlases, "MODELLED_POSTS", 100)
    fitted = atlas(chatter() + saying("reef", 1.5, 0.5, range(9)))
    assert len(fitted.corpus.posts) < 150 and fitted.counts.posts.sum() == 609
    [top] = where(fitted, "reef").top(1)
    assert (top["cell"], top["phrase_accounts"]) == ("r1c2", 9) and top["posterior"] > 0.5
