import json
import math
import tracemalloc
from dataclasses import replace
from itertools import product

import igraph
import numpy as np
import pytest
import shapely
from helpers import KEY, stored, write_table
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import directed_hausdorff
from sklearn.metrics import adjusted_rand_score

from chatterscope.communities import scores, ties
from chatterscope.communities.analysis import find_communities
from chatterscope.communities.barriers import Barriers, open_country
from chatterscope.communities.detection import Method, against, detect
from chatterscope.communities.distances import DIRECTED, SYMMETRISERS, set_distances
from chatterscope.communities.files import write_communities
from chatterscope.communities.from_posts import Posters
from chatterscope.communities.from_tables import read_people
from chatterscope.communities.graph import Geometry, geographic, social
from chatterscope.communities.portraits import Presence, territories
from chatterscope.dumps.accounts import Pseudonyms
from chatterscope.errors import UserError
from chatterscope.report.sections.communities import section
from chatterscope.settings import Community, Settings
from chatterscope.space.located import Selection
from chatterscope.synthetic.neighbourhood import neighbourhood
from chatterscope.tables import piles

POINTS = st.lists(st.tuples(st.integers(-99, 99), st.integers(-99, 99)), min_size=1, max_size=12)
BANKS = np.array([shapely.box(-9e4, -9e4, 0, 9e4), shapely.box(0, -9e4, 9e4, 9e4)])


def method(**settings):
    return Method.of(Community(name="c", area="a", **settings))


def geometry(barriers=None, **settings):
    return Geometry.of(Community(name="c", area="a", **settings), barriers)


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
        found = method(alpha=alpha, groups=groups).cut(people.ties, geographic(people, geometry()))
        return against(truth, found)["adjusted_rand"]

    places, mix, ties = (np.mean([score(a, seed) for seed in range(3)]) for a in (0, 0.85, 1))
    assert mix > max(places, ties) + 0.03


def test_with_a_river_barrier_distance_beats_straight_distance():
    people, truth = neighbourhood(river=True)
    river = Barriers(BANKS, shapely.points([(0, -1500), (0, 20_000)]))
    straight, around = (
        against(truth, method(alpha=0, groups=31).cut(people.ties, geographic(people, own)))
        for own in (geometry(distance="mean"), geometry(river, distance="mean"))
    )
    assert around["purity"] > max(straight["purity"] + 0.1, 0.95)


@pytest.mark.parametrize("finish", ["k-means", "k-medoids", "mixture", "threshold"])
def test_every_finish_finds_the_groups(finish):
    people, truth = neighbourhood(600, 9)
    _, found = detect(people, geometry(), method(alpha=0.6, groups=9, finish=finish), truth)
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


@pytest.mark.parametrize("groups", [None, 3])
@pytest.mark.parametrize("distance", ["centroid", "p75"])
def test_awkward_people_get_a_result(tmp_path, groups, distance):
    heaps = [[f"{lon}/{n}", 40, lon, ""] for lon in (179.9, -179.5) for n in range(40)]
    busy = [["busy", 40 + n / 1e7, 179.9, ""] for n in range(50_000)]
    people = from_tables(tmp_path, [*heaps, *busy, ["remote", 45, 170, ""]], [["busy", "nowhere"]])
    found, _ = detect(people, geometry(distance=distance), method(groups=groups))
    assert len(found) == 83
    assert not set(found[:40]) & set(found[40:80])


def test_bad_tables_and_too_many_groups_get_a_message(tmp_path):
    visits = [["a", 40, -100, ""], ["b", 40, -100, ""]]
    with pytest.raises(UserError, match="3 groups cannot be made of 2 people"):
        detect(from_tables(tmp_path, visits), geometry(), method(groups=3))
    with pytest.raises(UserError, match=r"line 4.*swapped"):
        from_tables(tmp_path, [*visits, ["c", -100, 40, ""]])
    with pytest.raises(UserError, match="names nobody"):
        from_tables(tmp_path, visits, [["x", "y"]])


def test_a_territory_never_shows_where_one_member_goes():
    people, truth = neighbourhood(200, 4)
    points = people.points.copy()
    points[: people.offsets[1]] = 9000
    shapes = territories(
        Presence.of(replace(people, points=points)), people.projection, truth, 4, 3
    )
    assert all(shape.area for shape in shapes)
    assert shapely.total_bounds(people.projection.to_metres(np.array(shapes))).max() < 2500


def test_the_territories_lattice_gives_no_point_away(tmp_path):
    def corners(lon, lat):
        visits = [[f"p{n}", 40 + n % 3 / 10, -70 + n % 3 / 10, ""] for n in range(12)]
        people = from_tables(tmp_path, [*visits, ["lone", lat, lon, ""]])
        [shape] = territories(Presence.of(people), people.projection, np.zeros(13, int), 1, 3)
        return shapely.get_coordinates(shape).tolist()

    assert corners(-69.701, 40.302) == corners(-69.704, 40.305) != []


def test_a_crowd_is_thinned_before_a_small_party(tmp_path):
    crowd = [[f"p{n}", 40, -70, "match"] for n in range(7000)]
    parties = [[f"p{n}", 40, -70, f"party {n // 2}"] for n in range(200)]
    tracemalloc.start()
    people = from_tables(tmp_path, crowd + parties)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert people.ties_sampled and peak < 400e6
    assert np.diff(people.ties.indptr).min() > 300
    assert people.ties[np.arange(0, 200, 2), np.arange(1, 200, 2)].all()
    with pytest.raises(UserError, match="one holds 10,001"):
        from_tables(tmp_path, [[f"p{n}", 40, -70, "match"] for n in range(10_001)])


def test_shared_events_match_a_matrix_product():
    attended = np.random.default_rng(0).random((30, 50)) < 0.2
    met = ties.SharedEvents(30)
    met.add(*np.nonzero(attended), largest=7)
    small = attended[:, attended.sum(0) <= 7].astype(int)
    assert (met.ties().toarray() == small @ small.T * (1 - np.eye(30))).all()
    assert not met.sampled


def test_mentions_keep_to_the_budget_and_outlast_a_crowd(monkeypatch):
    monkeypatch.setattr(ties, "_LEAST_BUDGET", 0)
    first, second = np.random.default_rng(0).integers(200, size=(2, 9000))
    met = ties.SharedEvents(400)
    met.add(np.arange(200, 400), np.zeros(200, int))
    met.add_pairs(first, second)
    kept, every = met.ties().toarray(), ties.pair_counts(first, second, 400).toarray()
    assert met.sampled and np.count_nonzero(kept) <= 2 * 4000
    assert np.count_nonzero(kept[:200]) > 20 * np.count_nonzero(kept[200:])
    assert (kept == every)[:200][kept[:200] > 0].all()


def area_settings(**community):
    areas = [{"name": "a", "bbox": [-31, 29, -29, 31]}]
    return Settings(
        inputs=["x"], areas=areas, communities=[{"name": "c", "area": "a", **community}]
    )


def test_mentions_and_meetings_tie_people_across_shards(tmp_path):
    mentions = [["@b"], [], ["a", "nobody"], [], [], []]
    posts = {
        "author": ["a", "b", "c", "d", "news", None],
        "handle": ["ha", "hb", "hc", None, "hn", None],
        "news": [False] * 4 + [True, False],
        "time": 1_600_000_200 + np.array([0, 4000, 8000, 8001, 8002, 8003]),
        "lon": [-30.0] * 6,
        "lat": [30.0] * 6,
        "ties": [Pseudonyms(KEY)([n.replace("@", "h") for n in ns]).to_pylist() for ns in mentions],
    }
    selection = Selection.of(stored(tmp_path, posts, 1), "UTC", area_settings().areas[0])
    people, _ = Posters.of(selection, "a").read(as_sets=False)
    assert np.argwhere(np.triu(people.ties.toarray())).tolist() == [[0, 1], [0, 2], [2, 3]]


@pytest.mark.parametrize("distance", ["centroid", "mean"])
def test_results_do_not_depend_on_shards_piles_or_pseudonyms(tmp_path, monkeypatch, distance):
    people, truth = neighbourhood(300, 4)
    random = np.random.default_rng(0)
    order = np.append(random.permutation(len(people.points)), np.zeros(250, int))
    person, (lon, lat) = people.owners()[order], people.projection.degrees(*people.points[order].T)
    posts = {"lon": lon, "lat": lat, "time": 1_600_000_000 + 20 * np.arange(len(lon))}
    posts["text"] = [f"the {['chess', 'golf', 'judo', 'polo'][group]}" for group in truth[person]]
    settings, found = area_settings(distance=distance, groups=4, alpha=0.3), []
    for shard_posts in (10**6, 500):
        store = stored(tmp_path, posts | {"author": person + shard_posts}, shard_posts)
        found.append(find_communities(store, settings, settings.communities[0]))
        monkeypatch.setattr(piles, "PILE_ROWS", 2000)
    whole, parts = found
    assert (whole.membership == parts.membership).all()
    assert (whole.words, whole.territories) == (parts.words, parts.territories)
    assert sorted(words[0] for words in whole.words) == ["chess", "golf", "judo", "polo"]
    assert whole.people.sizes.max() == (1 if distance == "centroid" else 100)


@pytest.mark.parametrize(
    ("size", "claim"), [(200, "too few ties to check"), (6, "does not rule one out")]
)
def test_the_finding_says_how_little_supports_it(tmp_path, size, claim):
    points = np.random.default_rng(0).normal(40, 0.01, (size, 2))
    from_tables(tmp_path, [[f"p{n}", *point, ""] for n, point in enumerate(points)])
    settings = Settings(communities=[{"name": "c", "visits": str(tmp_path / "visits.csv")}])
    (folder := tmp_path / "communities/c").mkdir(parents=True)
    write_communities(folder, find_communities(None, settings, settings.communities[0]))
    (folder / "table.csv").write_text("a leftover")
    assert json.loads((folder / "summary.json").read_bytes())["people_with_ties"] == 0
    assert claim in section(tmp_path, ["c"]).findings[0]
