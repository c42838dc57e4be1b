"""Attempts to locate one account. Each must succeed on the exact files, and fail on the shared."""

import json
from itertools import combinations

import numpy as np
import pytest
from hotspots.mapping import CENTRE, LATTICE, features, mapped, town
from scipy import optimize, sparse

from chatterscope.space import hexagons
from chatterscope.space.cells import kilometres
from chatterscope.space.hexagons import Region
from chatterscope.tables.keys import tally

EXACT, SHARED = "hotspots-exact/t", "hotspots/t"
WINDOWS = [{"name": "most", "end": "2020-09-17"}, {"name": "rest", "start": "2020-09-18"}]


def proved_occupied(sums, band, suspects):
    """The `suspects` that no counts can leave empty, given the `sums` around some hexagons."""
    steps = Region.around(np.zeros(1, np.int64), hexagons.stencil(band)).keys()
    cells, column = np.unique(np.array([*sums], int)[:, None] + steps, return_inverse=True)
    row = np.repeat(np.arange(len(sums)), len(steps))
    matrix = sparse.csr_array((np.ones(len(row)), (row, column.ravel())), (len(sums), len(cells)))
    rules = optimize.LinearConstraint(matrix, [*sums.values()], [*sums.values()])
    proved, open_cases = [], set(np.intersect1d(suspects, cells).tolist())
    while open_cases:
        least = optimize.milp(1.0 * (cells == (suspect := open_cases.pop())), constraints=rules)
        assert least.success
        proved += [suspect] * (least.fun > 1e-6)
        open_cases -= set(cells[least.x < 1e-6].tolist())
    return proved


def gi_star_sums(folder, counts, lattice=LATTICE):
    """Undo Gi*. The attacker is even given the mean and spread of the `counts` that went in."""
    band = json.loads((folder / "summary.json").read_bytes())["band_m"] / lattice.width
    hot, size = features(folder / "gi_star.geojson", lattice), len(lattice.region)
    mean = counts.sum() / size
    weights = lattice.region.neighbours(np.array([*hot], int), hexagons.stencil(band))
    scale = np.sqrt((counts @ counts / size - mean**2) * weights * (size - weights) / (size - 1))
    sums = np.array([row["z"] for row in hot.values()]) * scale + mean * weights
    assert sums == pytest.approx(sums.round())
    return dict(zip(hot, sums.round(), strict=True)), band


@pytest.fixture(scope="module")
def villages():
    """Accounts with one post each, a topic in a few tight spots, and lone accounts around those."""
    random = np.random.default_rng(0)
    spots = CENTRE + random.uniform(-0.04, 0.04, (8, 2))
    everybody = CENTRE + random.uniform(-0.05, 0.05, (8000, 2))
    tight = np.repeat(spots, 40, 0) + random.normal(0, 0.001, (320, 2))
    loose = np.repeat(spots, 4, 0) + random.normal(0, 0.005, (32, 2))
    order = random.permutation(8352)
    lon, lat = np.concatenate([everybody, tight, loose])[order].T
    time = 1_600_000_000 + 50 * np.arange(len(lon))
    return {"author": order, "lon": lon, "lat": lat, "time": time}, order >= 8000


@pytest.fixture(scope="module")
def results(villages, tmp_path_factory):
    posts, topical = villages
    filters = {"keyword": topical, "strict": topical & (posts["author"] % 30 > 0)}
    return mapped(tmp_path_factory.mktemp("results"), posts, filters, windows=WINDOWS, band_m=500)


@pytest.fixture(scope="module")
def truth(villages):
    posts, topical = villages
    return tally(LATTICE.locate(posts["lon"], posts["lat"])[topical])


def test_a_linear_program_on_the_z_scores(tmp_path):
    posts, random = town(0, 5000)
    posts["author"] = np.arange(5000)
    topical = posts["author"] < 46
    spots = CENTRE + random.uniform(-0.03, 0.03, (40, 2))
    posts["lon"][topical], posts["lat"][topical] = spots[[*range(40), *[0] * 6]].T
    results = mapped(tmp_path, posts, {"keyword": topical}, band_m=3000)
    keys, accounts = tally(LATTICE.locate(posts["lon"], posts["lat"])[topical])
    lone = keys[accounts == 1]
    assert len(proved_occupied(*gi_star_sums(results / EXACT, accounts), lone)) >= 3
    sums, band = gi_star_sums(results / SHARED, accounts // 3 * 3)
    assert np.isin(lone, [*sums]).any()
    assert not proved_occupied(sums, band, keys[accounts < 3])


# The main map's pools are no sums of this kind: the test of alibis covers it.
@pytest.mark.parametrize("file", ["gi_star", "filters/keyword.rate"])
def test_least_squares_on_the_accounts_of_overlapping_neighbourhoods(results, truth, file):
    def system(folder):
        hot = features(results / folder / f"{file}.geojson")
        cells = Region.around(np.array([*hot]), hexagons.stencil(1)).keys()
        apart = hexagons.centres(np.array([*hot]), 1)[:, None] - hexagons.centres(cells, 1)
        near = np.linalg.norm(apart, axis=2) < 1.01
        return cells, near, [row["accounts"] for row in hot.values()]

    keys, accounts = truth
    cells, near, sums = system(EXACT)
    guessed = cells[np.abs(optimize.nnls(near, sums)[0] - 1) < 0.01]
    assert np.isin(guessed, keys[accounts == 1]).sum() >= 3
    # Many fits are equally good, and a solver returns any. None needs a lone account's hexagon.
    cells, near, sums = system(SHARED)
    best, lone = optimize.nnls(near, sums)[1], cells[np.isin(cells, keys[accounts == 1])]
    assert len(lone) >= 3
    assert all(optimize.nnls(near[:, cells != key], sums)[1] < best + 1e-6 for key in lone)


@pytest.mark.parametrize("column", ["accounts", "all_accounts"])
def test_differences_between_files(results, column):
    def single_accounts(folder):
        maps = [features(path) for path in (results / folder).glob("*/*.rate.geojson")]
        pairs = ((a[key], b[key]) for a, b in combinations(maps, 2) for key in a.keys() & b.keys())
        return sum(abs(a[column] - b[column]) % 3 > 0 for a, b in pairs)

    assert single_accounts(EXACT) > 0
    assert single_accounts(SHARED) == 0


def same_maps(first, second):
    files = [path.relative_to(first) for path in first.rglob("*json")]
    return all((first / file).read_bytes() == (second / file).read_bytes() for file in files)


def test_each_lone_account_could_be_elsewhere(villages, truth, tmp_path):
    """No attack of any kind can tell apart two towns that give the same files."""
    posts, topical = villages
    hexagon = LATTICE.locate(posts["lon"], posts["lat"])
    actual = mapped(tmp_path / "actual", posts, {"keyword": topical})
    hot = features(actual / SHARED / "hotspots.geojson")
    shown = Region.around(np.array([*hot]), hexagons.stencil(1))
    lone = truth[0][truth[1] == 1]

    def has_an_alibi(key):
        [own] = np.flatnonzero(topical & (hexagon == key))
        empty = np.setdiff1d(Region.around(np.array([key]), hexagons.stencil(2)).keys(), truth[0])
        for other in np.intersect1d(empty, hexagon):
            swapped = topical.copy()
            swapped[own], swapped[np.argmax(hexagon == other)] = False, True
            moved = mapped(tmp_path / f"{key} {other}", posts, {"keyword": swapped})
            if same_maps(actual / SHARED, moved / SHARED):
                return not same_maps(actual / EXACT, moved / EXACT)
        return False

    suspects = lone[shown.contains(lone)]
    assert len(suspects) >= 8
    assert all(map(has_an_alibi, suspects[:8]))


def test_the_outline_around_a_busy_account(tmp_path):
    posts, random = town(0, 5000)
    home = CENTRE + 0.012
    posts["author"][:600], posts["lon"][:600], posts["lat"][:600] = 5000, *home
    topical = (random.random(5000) < 0.1) | (posts["author"] == 5000)
    results = mapped(tmp_path, posts, {"keyword": topical}, band_m=1000)

    def miss_km(folder):
        centre = LATTICE.centres(np.array([*features(results / folder / "gi_star.geojson")]))
        return kilometres(centre.mean(0), home)

    assert miss_km(EXACT) < 0.3
    assert miss_km(SHARED) > 1
