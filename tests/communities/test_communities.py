import math
from dataclasses import replace
from itertools import product

import igraph
import numpy as np
import pytest
import shapely
from helpers import write_table
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import directed_hausdorff
from sklearn.metrics import adjusted_rand_score

from chatterscope.communities import scores
from chatterscope.communities.barriers import Barriers, open_country
from chatterscope.communities.distances import DIRECTED, SYMMETRISERS, set_distances
from chatterscope.communities.from_tables import read_people
from chatterscope.communities.graph import Geometry, geographic, social
from chatterscope.communities.portraits import territories
from chatterscope.communities.study import Method, against, study
from chatterscope.errors import UserError
from chatterscope.synthetic.neighbourhood import neighbourhood

POINTS = st.lists(st.tuples(st.integers(-99, 99), st.integers(-99, 99)), min_size=1, max_size=12)
BANKS = np.array([shapely.box(-9e4, -9e4, 0, 9e4), shapely.box(0, -9e4, 9e4, 9e4)])


def distance(a, b, directed, symmetriser, norm=2, barriers=None):
    points = np.array(a + b, float)
    routes = barriers.routes(points, norm) if barriers else open_country(points)
    sets = points, np.array([0, len(a), len(points)]), np.array([[0, 1]])
    return set_distances(*sets, routes, directed, symmetriser, norm)[0]


def looped(a, b, directed, norm):
    nearest = sorted(min(np.linalg.norm(np.subtract(p, q), norm) for q in b) for p in a)
    if directed.startswith("p"):
        return nearest[math.ceil(int(directed[1:]) * len(a) / 100) - 1]
    return {"min": nearest[0], "max": nearest[-1], "mean": sum(nearest) / len(a)}[directed]


@given(POINTS, POINTS, st.sampled_from([1, 2, 3.5]))
def test_all_24_distances_match_a_plain_loop(a, b, norm):
    for directed in DIRECTED:
        there, back = looped(a, b, directed, norm), looped(b, a, directed, norm)
        weighted = (len(a) * there + len(b) * back) / len(a + b)
        expected = [min(there, back), max(there, back), (there + back) / 2, weighted]
        assert [distance(a, b, directed, s, norm) for s in SYMMETRISERS] == pytest.approx(expected)


@given(POINTS, POINTS)
def test_hausdorff_matches_scipy(a, b):
    expected = max(directed_hausdorff(a, b)[0], directed_hausdorff(b, a)[0])
    assert distance(a, b, "max", "max") == pytest.approx(expected)


def test_a_way_leads_through_each_passage_in_turn():
    strips = shapely.box([0, 1000, 2000, 9000], 0, [1000, 2000, 3000, 9900], 5000)
    barriers = Barriers(strips, shapely.points([(1000, 4000), (2000, 0)]))
    ways = [distance([(500, 0)], [(x, 0)], "min", "max", 1, barriers) for x in (900, 2500, 9500)]
    assert ways == [400, 4500 + 5000 + 500, np.inf]


@pytest.mark.parametrize("groups", [None, 31])
def test_the_mix_beats_geography_alone_and_ties_alone(groups):
    def score(alpha, seed):
        people, truth = neighbourhood(seed=seed)
        found = Method(alpha, groups=groups).cut(people.ties, geographic(people, Geometry()))
        return against(truth, found)["adjusted_rand"]

    places, mix, ties = (np.mean([score(a, seed) for seed in range(3)]) for a in (0, 0.85, 1))
    assert mix > max(places, ties) + 0.03


def test_with_a_river_barrier_distance_beats_straight_distance():
    people, truth = neighbourhood(river=True)
    river = Barriers(BANKS, shapely.points([(0, -1500), (0, 20_000)]))
    straight, around = (
        against(truth, Method(0, groups=31).cut(people.ties, geographic(people, geometry)))
        for geometry in (Geometry("mean"), Geometry("mean", barriers=river))
    )
    assert around["purity"] > max(straight["purity"] + 0.1, 0.95)


@pytest.mark.parametrize("finish", ["k-means", "k-medoids", "mixture", "threshold"])
def test_every_finish_finds_the_groups(finish):
    people, truth = neighbourhood(600, 9)
    _, found = study(people, Geometry(), Method(0.6, groups=9, finish=finish), truth)
    assert found["purity"] > (0.4 if finish == "threshold" else 0.8)


def test_the_scores_match_igraph_and_scikit_learn():
    people, truth = neighbourhood()
    other = np.where(np.arange(750) % 3, truth, 0)
    assert scores.adjusted_rand(truth, other) == pytest.approx(adjusted_rand_score(truth, other))
    network = igraph.Graph.Adjacency(people.ties.toarray() > 0, "undirected")
    assert scores.modularity(people.ties, truth) == pytest.approx(network.modularity(truth))
    assert scores.purity(np.array([0, 0, 1, 1]), np.array([0, 0, 0, 1])) == 0.75


def from_tables(folder, visits, ties=None):
    write_table(folder / "visits.csv", ["Person", "Lat", "Lon", "Event"], visits)
    write_table(folder / "ties.csv", ["person", "other"], ties or [])
    return read_people(folder / "visits.csv", ties and folder / "ties.csv")


def test_events_and_listed_ties_make_the_social_matrix(tmp_path):
    visits = [[person, 40, -70, event] for person, event in product("ab", "xyz")]
    people = from_tables(tmp_path, [*visits, ["c", 41, -70, ""]], [["b", "a"], ["c", "d"]])
    assert people.ties.toarray()[[0, 2, 0], [1, 3, 2]].tolist() == [3, 1, 0]
    assert social(people.ties, "logarithmic")[2, 3] == pytest.approx(np.log(2) / np.log(4))


@pytest.mark.parametrize("method", [Method(), Method(groups=3)])
@pytest.mark.parametrize("distance", ["centroid", "p75"])
def test_awkward_people_get_a_result(tmp_path, method, distance):
    heaps = [[f"{lon}/{n}", 40, lon, ""] for lon in (179.9, -179.5) for n in range(40)]
    busy = [["busy", 40 + n / 1e7, 179.9, ""] for n in range(50_000)]
    people = from_tables(tmp_path, [*heaps, *busy, ["remote", 45, 170, ""]], [["busy", "nowhere"]])
    found, _ = study(people, Geometry(distance), method)
    assert len(found) == 83
    assert not set(found[:40]) & set(found[40:80])


def test_bad_tables_and_too_many_groups_get_a_message(tmp_path):
    visits = [["a", 40, -100, ""], ["b", 40, -100, ""]]
    with pytest.raises(UserError, match="3 groups cannot be made of 2 people"):
        study(from_tables(tmp_path, visits), Geometry(), Method(groups=3))
    with pytest.raises(UserError, match=r"line 4.*swapped"):
        from_tables(tmp_path, [*visits, ["c", -100, 40, ""]])
    with pytest.raises(UserError, match="names nobody"):
        from_tables(tmp_path, visits, [["x", "y"]])


def test_a_territory_never_shows_where_one_member_goes():
    people, truth = neighbourhood(200, 4)
    points = people.points.copy()
    points[: people.offsets[1]] = 9000
    shapes = territories(replace(people, points=points), truth, 4, 3)
    assert all(shape.area for shape in shapes)
    assert shapely.total_bounds(people.projection.to_metres(np.array(shapes))).max() < 2500
