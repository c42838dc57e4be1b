import tracemalloc

import esda
import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from libpysal.weights import DistanceBand
from scipy import stats

from chatterscope.hotspots.gi_star import gi_star, moran_z
from chatterscope.hotspots.maps import Survey
from chatterscope.hotspots.study import NO_BASELINE, Marks, study
from chatterscope.posts.coded import tally
from chatterscope.space import hexagons
from chatterscope.space.cells import kilometres
from chatterscope.space.outline import Outline
from chatterscope.stats import benjamini_hochberg, log_binomial_tail

CENTRE = np.array([10.05, 50.05])


@given(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))
def test_a_point_lies_in_its_hexagon(x, y):
    [hexagon] = hexagons.polygons(hexagons.locate(np.array([x]), np.array([y]), 500), 500)
    assert hexagon.distance(shapely.Point(x, y)) < 1e-6
    assert hexagon.area == pytest.approx(500**2 * np.sqrt(3) / 2)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("band", [1, 2.5])
def test_gi_star_and_moran_match_esda(band):
    region = hexagons.Region.covering(shapely.Point(0, 0).buffer(9), 1)
    points = np.random.default_rng(0).normal(0, 2.5, (2, 500)).clip(-6, 6)
    keys, counts = tally(hexagons.locate(*points, 1))
    every = region.keys()
    values = np.zeros(len(every))
    values[np.searchsorted(every, keys)] = counts
    weights = DistanceBand(hexagons.centres(every, 1), band + 1e-6)
    expected = esda.G_Local(values, weights, transform="B", star=True, permutations=0).Zs
    at, z = gi_star(keys, counts, region, band)
    assert z == pytest.approx(expected[np.searchsorted(every, at)])
    moran = esda.Moran(values, weights, transformation="B", permutations=0)
    assert moran_z(keys, counts, region, band) == pytest.approx(moran.z_norm)


def test_the_statistics_match_scipy():
    p = np.random.default_rng(0).random(50) ** 3
    assert benjamini_hochberg(p) == pytest.approx(stats.false_discovery_control(p))
    k = np.array([0, 1, 30, 200])
    assert log_binomial_tail(k, np.array(200), 0.1) == pytest.approx(
        stats.binom.logsf(k - 1, 200, 0.1)
    )
    assert log_binomial_tail(np.array([900]), np.array([900]), 0.1) == pytest.approx(
        900 * np.log(0.1)
    )


def town(seed, size=30_000):
    """A dense centre, and accounts of very unequal activity who post near home."""
    random = np.random.default_rng(seed)
    activity = random.lognormal(0, 1.2, 5000)
    account = random.choice(5000, size, p=activity / activity.sum())
    points = (
        CENTRE + random.normal(0, 0.012, (5000, 2))[account] + random.normal(0, 0.003, (size, 2))
    )
    survey = Survey.of(Outline.of_box([9.95, 49.95, 10.15, 50.15]), 500, *points.T, account)
    return survey, points, random


def test_a_random_topic_is_hot_only_on_the_papers_map():
    survey, points, random = town(0)
    topics = random.random((40, len(points))) < 0.02
    assert sum(len(survey.rate(topical)) > 0 for topical in topics) <= 2
    assert len(survey.gi_star(topics[0], 2))


def test_a_fivefold_cluster_is_found():
    found = 0
    for seed in range(10):
        survey, points, random = town(seed)
        site = CENTRE + random.normal(0, 0.006, 2)
        chance = np.where(kilometres(points, site) < 0.7, 0.1, 0.02)
        hot = survey.in_degrees(survey.rate(random.random(len(points)) < chance))
        found += len(hot) and kilometres(np.array(hot[0].centroid.coords[0]), site) < 1
    assert found >= 9


def test_one_account_makes_no_hotspot():
    survey, points, random = town(0)
    survey.account[:600], survey.hexagon[:600] = 5000, survey.hexagon[0]
    assert survey.rate((random.random(len(points)) < 0.02) | (survey.account == 5000)).empty
    assert survey.gi_star(survey.account == 5000, 1).empty


def test_a_corpus_collected_by_the_keywords_is_told():
    survey, points, _ = town(0, 2000)
    every, none = np.ones(len(points), bool), np.zeros(len(points), bool)
    found = study(survey, Marks(every, every, none, none, {"keyword": every}, "keyword"))
    assert found.message == NO_BASELINE
    assert {row[-1] for row in found.similarity} == {"too few labels"}


def test_a_country_needs_memory_for_its_occupied_cells_only():
    random = np.random.default_rng(0)
    lon, lat = random.uniform(-120, -75, 2000), random.uniform(30, 45, 2000)
    tracemalloc.start()
    survey = Survey.of(Outline.of_box([-125, 25, -67, 49]), 500, lon, lat, np.arange(2000))
    survey.rate(lon < -100), survey.gi_star(lon < -100, survey.band(lon < -100))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(survey.region) > 50e6 > peak  # under a byte a cell
