import json
import tracemalloc

import esda
import numpy as np
import pytest
import shapely
from hotspots.mapping import CENTRE, LATTICE, features, mapped, town
from hypothesis import given
from hypothesis import strategies as st
from libpysal.weights import DistanceBand
from scipy import stats

from chatterscope.hotspots.exact import ExactMaps
from chatterscope.hotspots.gi_star import gi_star, moran_z
from chatterscope.hotspots.lattice import Lattice
from chatterscope.hotspots.rate import NEIGHBOURHOOD
from chatterscope.hotspots.shared import SharedMaps
from chatterscope.hotspots.visits import Visits
from chatterscope.report.sections import hotspots
from chatterscope.space import hexagons
from chatterscope.space.cells import kilometres
from chatterscope.space.outline import Outline
from chatterscope.stats import benjamini_hochberg, log_binomial_tail
from chatterscope.tables import piles
from chatterscope.tables.keys import tally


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


def test_accounts_near_match_a_plain_loop():
    posts, _ = town(0, 2000)
    hexagon, account = LATTICE.locate(posts["lon"], posts["lat"]), posts["author"]
    visits = Visits()
    for part in (account % 2 == 0, account % 2 == 1):
        visits.add(hexagon[part], account[part])
    spots = hexagons.centres(hexagon, 1)
    expected = [
        len(set(account[np.hypot(*(spots - centre).T) < 1.01]))
        for centre in hexagons.centres(visits.keys, 1)
    ]
    assert visits.accounts_near(visits.keys, NEIGHBOURHOOD).tolist() == expected


def shared_maps(posts):
    """The town's shared maps, and a function that picks some of its posts."""
    hexagon, account = LATTICE.locate(posts["lon"], posts["lat"]), posts["author"]
    maps = SharedMaps(LATTICE, Visits.of(hexagon, account), 3)
    return maps, lambda topical: Visits.of(hexagon[topical], account[topical])


def test_a_random_topic_is_hot_only_on_the_papers_map():
    posts, random = town(0)
    maps, pick = shared_maps(posts)
    topics = [pick(topical) for topical in random.random((40, 30_000)) < 0.02]
    assert sum(len(maps.rate(topical, main=True)) > 0 for topical in topics) <= 2
    assert len(maps.gi_star(topics[0], 2))


def clustered(posts, random, site=CENTRE, chance=0.1):
    near = kilometres(np.column_stack([posts["lon"], posts["lat"]]), site) < 0.7
    return random.random(len(near)) < np.where(near, chance, 0.02)


def test_a_fivefold_cluster_is_found():
    found = 0
    for seed in range(10):
        posts, random = town(seed)
        maps, pick = shared_maps(posts)
        site = CENTRE + random.normal(0, 0.006, 2)
        hot = maps.rate(pick(clustered(posts, random, site)), main=True)
        found += len(hot) and kilometres(LATTICE.centres(hot.keys)[0], site) < 1
    assert found >= 9


def test_one_account_makes_no_hotspot():
    posts, random = town(0)
    posts["author"][:600], posts["lon"][:600], posts["lat"][:600] = 5000, *CENTRE
    shared, pick = shared_maps(posts)
    busy = posts["author"] == 5000
    for maps in (shared, ExactMaps(LATTICE, shared.baseline)):
        assert not len(maps.rate(pick((random.random(len(busy)) < 0.02) | busy)))
        assert not len(maps.gi_star(pick(busy), 1))


def summary(folder):
    return json.loads((folder / "hotspots/t/summary.json").read_bytes())


def test_findings_say_what_was_tested_and_give_no_all_clear(tmp_path):
    posts, random = town(0, 8000)
    topics = {
        "no baseline": np.ones(8000, bool),
        "too few accounts": np.zeros(8000, bool),
        "none found": random.random(8000) < 0.02,
        "found": clustered(posts, random, chance=0.4),
    }
    for outcome, topical in topics.items():
        folder = mapped(tmp_path / outcome, posts, {"keyword": topical})
        assert summary(folder)["outcome"] == outcome
        [finding] = hotspots.section(folder, ["t"]).findings
        assert f"{len(set(posts['author'][topical])):,} of " in finding
        assert "unchecked" in finding and "relevant" not in finding
        assert ("does not rule one out" in finding) == (outcome == "none found")
        assert ("too few labels" in finding) == (outcome == "found")


def test_labels_and_windows_get_maps_whatever_the_shards_piles_and_pseudonyms(
    tmp_path, monkeypatch
):
    posts, random = town(0)
    truth = clustered(posts, random, chance=0.4)
    filters = {"adaptive": truth, "keyword": truth | (random.random(len(truth)) < 0.02)}
    windows = [
        {"name": "early", "end": "2020-09-17"},
        {"name": "late", "start": "2020-09-18"},
        {"name": "never", "start": "2030-01-01"},
    ]
    options = {"truth": truth, "windows": windows}
    whole = mapped(tmp_path / "whole", posts, filters, **options)
    monkeypatch.setattr(piles, "PILE_ROWS", 1000)
    renamed = posts | {"author": posts["author"] + 77}
    parts = mapped(tmp_path / "parts", renamed, filters, shard_posts=7000, **options)
    files = [path.relative_to(whole) for path in whole.glob("hotspots*/**/*.*")]
    assert len(files) == 18 + 15
    assert all((whole / file).read_bytes() == (parts / file).read_bytes() for file in files)
    assert features(whole / "hotspots/t/windows/late.rate.geojson")

    (whole / "hotspots/t/windows/mine.geojson").write_text("a user's own file")
    hotspots.save_pictures(whole / "hotspots/t", "t")
    assert len([*whole.glob("hotspots/t/*.png")]) == 4
    assert "agrees with the labels" in hotspots.section(whole, ["t"]).findings[0]


def test_a_country_needs_memory_for_its_occupied_cells_only():
    random = np.random.default_rng(0)
    lon, lat = random.uniform(-120, -75, 2000), random.uniform(30, 45, 2000)
    tracemalloc.start()
    lattice = Lattice.of(Outline.of_box([-125, 25, -67, 49]), 500)
    hexagon = lattice.locate(lon, lat)
    everybody, topical = (Visits.of(hexagon[:n], np.arange(n)) for n in (2000, 900))
    for maps in (ExactMaps(lattice, everybody), SharedMaps(lattice, everybody, 3)):
        maps.rate(topical), maps.gi_star(topical, maps.band(topical))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert len(lattice.region) > 50e6 > peak  # under a byte a cell
