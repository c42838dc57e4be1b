"""Each stage beside the best tool that a user could pick instead."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor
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
from threadpoolctl import threadpool_limits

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
from chatterscope.communities.graph import Geometry, geographic
from chatterscope.communities.scores import purity
from chatterscope.communities.study import Method
from chatterscope.embeddings.align import Weights, align
from chatterscope.embeddings.counts import Bucket
from chatterscope.embeddings.ppmi import read_matrices, write_matrices
from chatterscope.embeddings.vocabulary import Vocabulary
from chatterscope.hotspots.gi_star import gi_star
from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.corpus import AreaCorpus
from chatterscope.phrases.model import Mixing
from chatterscope.phrases.query import where
from chatterscope.posts.coded import Coded, tally
from chatterscope.posts.text import tokenise
from chatterscope.space import hexagons
from chatterscope.space.cells import Cells
from chatterscope.synthetic import truths
from chatterscope.synthetic.files import write_tweets
from chatterscope.synthetic.generator import generate
from chatterscope.synthetic.neighbourhood import neighbourhood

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
    workflow = timed(build, folder, "results/embeddings")
    peak = max(costs[2] for costs in job_costs(folder).values())
    stored = {
        path.stem: Bucket.load(path) for path in sorted(folder.glob("results/work/buckets/*"))
    }
    tokens = {name: bucket.content() for name, bucket in stored.items()}

    def library() -> np.ndarray:
        def count(name: str) -> Bucket:
            return Bucket.count(tokens[name], stored[name].accounts, 5, stop_words=[])

        with threadpool_limits(1), ThreadPoolExecutor(CORES) as workers:
            buckets = dict(zip(tokens, workers.map(count, tokens), strict=True))
            terms = Vocabulary.choose(buckets, 15_000, threads=CORES).terms
            write_matrices(folder, list(buckets), lambda n: buckets[n].pairs_among(terms), CORES)
            return align(*read_matrices(folder), 100, Weights(), threads=CORES)[0]

    ours = timed(library)
    theirs = timed(conventional.aligned_word2vec, [*map(_sentences, tokens.values())])
    size = np.mean([len(bucket.tokens) for bucket in tokens.values()])
    task, peer = f"{len(tokens)} buckets of {size / 1e6:.1f}M tokens", "gensim + Procrustes"
    show(f"{task} to vectors", ours.seconds, peer, theirs.seconds)
    show("The same from Parquet (workflow)", workflow.seconds, peer, theirs.seconds, f"{peak} MB")


def phrases(_: Path, posts: int = 200_000) -> None:
    table = next(generate(posts)).rename_columns({"user": "author"})
    table = table.append_column("tokens", tokenise(table["text"].combine_chunks()))
    corpus, _points = AreaCorpus.of(table, Cells.of_area({"bbox": truths.CITY, "grid": 10}))
    cells = [_sentences(corpus.posts.keep_posts(corpus.cell == c)) for c in np.unique(corpus.cell)]
    atlas = best(
        Atlas.fit, corpus, Mixing(), {"account_limit": 1, "min_accounts": 3, "segment": False}
    )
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

    ours = best(
        lambda: Method(alpha, groups=groups).cut(people.ties, geographic(people, Geometry("mean")))
    )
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
