"""Each stage beside the best tool that a user could pick instead."""

import gzip
import json
from itertools import combinations
from pathlib import Path

import duckdb
import geopandas as gpd
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import shapely
from scipy.spatial.distance import cdist
from sklearn.cluster import SpectralClustering

from benchmarks import conventional
from benchmarks.harness import (
    CORES,
    PHRASES,
    best,
    build,
    configure,
    job_costs,
    project,
    show,
    timed,
)
from chatterscope.communities.detection import Method
from chatterscope.communities.graph import Geometry, geographic
from chatterscope.communities.scores import purity
from chatterscope.embeddings.bucket_index import read_indexes
from chatterscope.hotspots.gi_star import gi_star
from chatterscope.phrases.atlas import Atlas, area_folder
from chatterscope.phrases.query import where
from chatterscope.posts.coded import Coded
from chatterscope.settings import Community
from chatterscope.space import hexagons
from chatterscope.synthetic import truths
from chatterscope.synthetic.files import write_tweets
from chatterscope.synthetic.generator import generate
from chatterscope.synthetic.neighbourhood import neighbourhood
from chatterscope.tables.keys import tally

# Fields that nobody reads, which bring a line to a real tweet's 3 kB.
_BALLAST = {f"profile_field_{n}": f"https://example.org/images/{n}/theme.png" for n in range(32)}
_FULL_SIZE = {"user": _BALLAST, **{f"tweet_field_{n}": [None, False, n][n % 3] for n in range(30)}}


def json_lines(folder: Path, posts: int = 1_000_000) -> None:
    dump = folder / "posts.jsonl.gz"
    write_tweets(dump, generate(posts), _FULL_SIZE)
    configure(folder, {"inputs": [dump.name]})

    def streaming_script() -> None:
        seen, rows, parts = set(), [], 0
        with gzip.open(dump) as lines:
            for tweet in map(json.loads, lines):
                if "text" not in tweet or "retweeted_status" in tweet or tweet["id_str"] in seen:
                    continue
                seen.add(tweet["id_str"])
                row = {key: tweet[key] for key in ("id_str", "created_at", "text", "coordinates")}
                rows.append(
                    row
                    | {"user": tweet["user"]["id_str"], "tokens": conventional.tokens(row["text"])}
                )
                if len(rows) == 50_000 or len(seen) == posts:
                    pq.write_table(
                        pa.Table.from_pylist(rows), folder / f"{(parts := parts + 1)}.parquet"
                    )
                    rows = []

    def parse_alone() -> None:
        columns = "{id_str: 'TEXT', created_at: 'TEXT', text: 'TEXT', user: 'STRUCT(id_str TEXT)'}"
        query = f"SELECT * FROM read_json(?, format='newline_delimited', columns={columns})"
        duckdb.execute(query, [str(dump)]).df()

    ours, ceiling = timed(build, folder, "posts").cpu_seconds, timed(parse_alone).cpu_seconds
    task = f"{posts:,} v1.1 lines to Parquet (workflow, CPU)"
    show(
        task,
        ours,
        "json + NLTK",
        timed(streaming_script).cpu_seconds,
        f"DuckDB's parse alone: {ceiling:.1f}",
    )


def csv(folder: Path, posts: int = 3_000_000) -> None:
    ours = timed(build, project(folder, posts), "posts").cpu_seconds
    theirs = timed(conventional.read_csv, folder / "dumps/posts.csv.gz", folder / "peer", CORES)
    show(
        f"{posts:,} CSV rows to Parquet (workflow, CPU)", ours, "pandas + NLTK", theirs.cpu_seconds
    )


def embeddings(folder: Path, posts: int = 4_150_000) -> None:
    build(project(folder, posts), "posts")
    ours = timed(build, folder, "results/embeddings/vectors.arrow")
    peak = max(costs[2] for costs in job_costs(folder).values())
    buckets = read_indexes(folder.glob("results/work/buckets/*/index.json"))
    tokens = [bucket.content() for bucket in buckets]
    theirs = timed(conventional.aligned_word2vec, [*map(_sentences, tokens)])
    size = np.mean([len(bucket.tokens) for bucket in tokens])
    task = f"{len(tokens)} buckets of {size / 1e6:.1f}M tokens to vectors (workflow)"
    show(task, ours.seconds, "gensim + Procrustes, from memory", theirs.seconds, f"{peak} MB")


def phrases(folder: Path, posts: int = 200_000) -> None:
    build(project(folder, posts), "phrases")
    built = Atlas.load(area_folder(folder / "results", "city"))
    corpus = built.corpus
    cells = [_sentences(corpus.posts.keep_posts(corpus.cell == c)) for c in np.unique(corpus.cell)]
    atlas = best(Atlas.fit, built.selection, corpus.cells, built.mixing, built.fitting)
    models = timed(lambda: [*map(conventional.kneser_ney, cells)])
    show(f"Fit {len(cells)} cells to {posts:,} posts", atlas.seconds, "NLTK", models.seconds)
    asked = list(truths.LANDMARKS) + PHRASES[-2:]
    ours = best(lambda: [where(atlas.value, phrase) for phrase in asked])
    theirs = timed(lambda: [conventional.likelihood(m, p) for p in asked for m in models.value])
    show(f"Map {len(asked)} phrases", ours.seconds, "NLTK", theirs.seconds)


def hotspots(_: Path, points: int = 1_000_000, side: float = 73_000) -> None:
    x, y = np.random.default_rng(0).beta(3, 3, (2, points)) * side
    region = hexagons.Region.covering(shapely.box(0, 0, side, side), 500)
    cells = gpd.GeoDataFrame(geometry=hexagons.polygons(region.keys(), 500))
    ours = best(lambda: gi_star(*tally(hexagons.locate(x, y, 500)), region, 1))
    theirs = best(conventional.gi_star, x, y, cells, 505)
    keys, z = ours.value
    gap = np.abs(theirs.value[np.searchsorted(region.keys(), keys)] - z).max()
    task = f"{points:,} points to Gi* on {len(region):,} cells"
    show(task, ours.seconds, "geopandas + esda", theirs.seconds, f"z differs by {gap:.0e} at most")


def communities(_: Path, size: int = 2000, groups: int = 31, alpha: float = 0.6) -> None:
    people, truth = neighbourhood(size, groups)

    def loop_and_scikit_learn() -> np.ndarray:
        sets, h = np.split(people.points, people.offsets[1:-1]), np.zeros((size, size))
        for i, j in combinations(range(size), 2):
            apart = cdist(sets[i], sets[j])
            h[i, j] = h[j, i] = max(apart.min(0).mean(), apart.min(1).mean())
        scale = np.sort(h)[:, 7]
        places, ties = (
            np.exp(-(h**2) / np.outer(scale, scale)) - np.eye(size),
            people.ties.sign().toarray(),
        )
        graph = alpha * ties / ties.sum() + (1 - alpha) * places / places.sum()
        return SpectralClustering(groups, affinity="precomputed", random_state=0).fit_predict(graph)

    own = Community(name="c", area="a", alpha=alpha, groups=groups, distance="mean")
    ours = best(lambda: Method.of(own).cut(people.ties, geographic(people, Geometry.of(own))))
    theirs = timed(loop_and_scikit_learn)
    note = f"purity {purity(truth, ours.value):.3f} against {purity(truth, theirs.value):.3f}"
    show(
        f"{size:,} people by modified Hausdorff",
        ours.seconds,
        "cdist + scikit-learn",
        theirs.seconds,
        note,
    )


def _sentences(posts: Coded) -> list[list[str]]:
    words = np.array(posts.terms.to_pylist(), object)[posts.tokens]
    return [part.tolist() for part in np.split(words, posts.offsets[1:-1])]


STAGES = [json_lines, csv, embeddings, phrases, hotspots, communities]
