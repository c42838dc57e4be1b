"""Accuracy on the public corpora that docs/accuracy.md lists."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from gensim.models import KeyedVectors
from msgspec.structs import asdict
from scipy.stats import spearmanr
from sklearn.metrics import roc_auc_score

from benchmarks.harness import WATCH, build, configure
from chatterscope.alarms.judging import Judge
from chatterscope.alarms.timeline import read_timeline
from chatterscope.classifiers.features import Steps
from chatterscope.classifiers.network import Variant, cross_validate
from chatterscope.communities.detection import Method
from chatterscope.communities.from_tables import read_people
from chatterscope.communities.graph import Geometry, geographic
from chatterscope.communities.scores import modularity
from chatterscope.communities.ties import pair_counts
from chatterscope.embeddings.vectors import Vectors
from chatterscope.hotspots.exact import ExactMaps
from chatterscope.hotspots.lattice import Lattice
from chatterscope.hotspots.shared import SharedMaps
from chatterscope.hotspots.visits import Visits
from chatterscope.movers import shifts
from chatterscope.posts.buckets import BucketSize
from chatterscope.posts.coded import positions
from chatterscope.posts.paths import SNAPSHOTS
from chatterscope.posts.store import Store, joined
from chatterscope.settings import Community, Warnings
from chatterscope.space.cells import kilometres
from chatterscope.space.located import Selection
from chatterscope.space.outline import Outline
from chatterscope.synthetic import truths
from chatterscope.synthetic.files import write_csv
from chatterscope.synthetic.generator import generate

SHORT_LIST = [
    *("virus", "outbreak", "infection", "infected", "epidemic", "disease", "illness", "fever"),
    *("symptoms", "pneumonia", "quarantine", "contagious", "vaccine", "flu"),
]
# A term, the month when coverage began, and the month by which it should alarm.
EVENTS = {
    "nyt": "measles 2019-02 2019-03, vaping 2019-08 2019-09, coronavirus 2020-01 2020-01, "
    "omicron 2021-11 2021-11",
    "health_news.csv.gz": "h7n9 2013-04 2013-04, mers 2013-05 2013-05, ebola 2014-03 2014-03, "
    "mers 2014-04 2014-05, enterovirus 2014-09 2014-09, measles 2015-01 2015-01",
}
CITIES = {
    "sandy_2012.csv.gz": (
        [-74.27, 40.49, -73.68, 40.92],
        {
            "times square": (-73.9855, 40.758),
            "grand central": (-73.9772, 40.7527),
            "barclays center": (-73.9754, 40.6826),
            "yankee stadium": (-73.9262, 40.8296),
            "coney island": (-73.9787, 40.5749),
            "central park": (-73.9654, 40.7829),
        },
    ),
    "us_storms_2014.csv.gz": (
        [-83.55, 42.10, -82.80, 42.75],
        {
            "comerica park": (-83.0485, 42.339),
            "ford field": (-83.0456, 42.34),
            "royal oak": (-83.1446, 42.4895),
            "dtw": (-83.3554, 42.2162),
            "belle isle": (-82.9744, 42.3433),
        },
    ),
}


def _built(folder: Path, source: Path, *targets: str, **config: object) -> Path:
    folder.mkdir(exist_ok=True)
    configure(folder, {"inputs": [str(source)], **config})
    build(folder, *targets)
    return folder / "results"


def _shuffled(results: Path, path: Path, seed: int) -> Path:
    posts = pd.read_parquet(results / "posts", columns=["time", "author", "text"])
    posts["time"] = posts["time"].sample(frac=1, random_state=seed).array
    posts.to_parquet(path)
    return path


def outbreaks(folder: Path, data: Path) -> None:
    def rows(results: Path, watch: Sequence[str]) -> pd.DataFrame:
        judge = Judge(watch, Warnings(), BucketSize(1, "month"))
        found = judge.judge(read_timeline(results / SNAPSHOTS))
        table = pd.DataFrame(asdict(row) for bucket in found for row in bucket.terms)
        return table.assign(month=lambda table: table["bucket"].str[:7])

    def met(table: pd.DataFrame, term: str, onset: str, alarm: str) -> tuple[bool, bool]:
        own = table[table["term"] == term].set_index("month")
        return own["rank"].get(onset, 99) <= 10, own["level"].get(alarm) == "alarm"

    random, by_three = np.random.default_rng(0), []
    for name, listed in EVENTS.items():
        events = [event.split() for event in listed.split(",")]
        results = _built(folder / name, data / name, "warnings", watch="health")
        starter = pd.read_csv(results / "warnings/watch.csv")["term"].tolist()
        for watch in (SHORT_LIST, starter):
            table = rows(results, watch)
            top, alarmed = np.sum([met(table, *event) for event in events], axis=0)
            stories = (table["status"] == "new").sum()
            print(
                f"{name}, {len(watch)} terms: {top} of {len(events)} in the top 10,",
                f"{alarmed} alarm; {stories} alarms in all",
            )
        for _ in range(50):
            table = rows(results, random.choice(SHORT_LIST, 3, replace=False).tolist())
            by_three += [met(table, *event)[0] for event in events]
        false, buckets = 0, 0
        for seed in range(3):
            source = _shuffled(results, folder / f"{seed}{name}.parquet", seed)
            shuffled = _built(folder / f"{seed}{name}", source, "warnings", watch="health")
            for table in (rows(shuffled, SHORT_LIST), rows(shuffled, starter)):
                false += table["month"][table["level"] == "alarm"].nunique()
                buckets += table["month"].nunique() + 1 - Warnings().min_history
        print(f"{name}, shuffled: {false} of {buckets} buckets alarm")
    print(f"three random watch terms: {np.mean(by_three):.0%} of onsets in the top 10")
    for watch in (SHORT_LIST, "health"):
        results = _built(
            folder / "congress",
            data / "congress_2020.csv.gz",
            "warnings",
            watch=watch,
            bucket="1 week",
        )
        alarms = pd.read_csv(results / "warnings/alarms.csv")
        print(
            f"congress: {len(alarms)} alarms:",
            *(alarms["opened"] + " " + alarms["names"]),
            sep=" | ",
        )


def decoys(folder: Path, _data: Path) -> None:
    """At 400,000 generated posts a bucket, only the planted outbreak should alarm."""
    posts = pa.concat_tables(generate(7_200_000))
    last, random = posts[-200_000:].to_pandas(), np.random.default_rng(0)
    viral, bot, copies = (last.sample(size, random_state=size) for size in (60_000, 5000, 8000))
    words = last["text"].str.split().str[2].to_numpy()
    viral["text"] = [
        f"{a} {b} blorft {c} {d}" for a, b, c, d in random.choice(words, (len(viral), 4))
    ]
    bot["text"] = [f"zibbit fever {a} cough {b}" for a, b in random.choice(words, (len(bot), 2))]
    copies["text"] = [
        f"{w} snarkle gives you fever and a rash so tell all {w}" for w in words[:8000]
    ]
    extra = pd.concat([viral, bot.assign(user="bot"), copies]).assign(id=None)
    write_csv(folder / "posts.csv.gz", [posts, pa.Table.from_pandas(extra, posts.schema)])
    results = _built(folder, folder / "posts.csv.gz", "warnings", watch=WATCH, bucket="2 months")
    print(f"planted: {truths.DISEASE} from {truths.DISEASE_ONSET}")
    print(pd.read_csv(results / "warnings/alarms.csv").to_string())


def vectors(folder: Path, data: Path) -> None:
    sets = {"similarity_sets": [str(data / "men/men.txt")], "baseline": True}
    results = _built(
        folder, data / "nyt", "embeddings", "classifiers", watch="health", embeddings=sets
    )
    loaded = [
        KeyedVectors.load_word2vec_format(p, binary=True) for p in results.glob("embeddings/*.bin")
    ]
    print(len(loaded), "buckets load in gensim")
    print(
        pd.read_csv(results / "quality/similarity.csv").groupby(["set", "model"])["spearman"].mean()
    )
    print(pd.read_csv(results / "classifiers/metrics.csv")[["level", "roc_auc", "mcc"]])
    found, random = Vectors.load(results / "embeddings"), np.random.default_rng(0)
    labels = random.random(len(found.terms)) < 0.01
    scores = cross_validate(Steps(found.values), labels, Variant()).scores[5]
    print(f"random labels: AUC {roc_auc_score(np.resize(labels, len(scores)), scores):.3f}")

    frequent = np.array(found.terms)[np.argsort(-found.uses.sum(0))[:3000]]
    swapped = random.permutation(frequent)[:200].tolist()
    trade = dict(zip(swapped, swapped[::-1], strict=True))
    posts = pd.read_parquet(results / "posts", columns=["time", "tokens"])
    pairs = zip(posts["time"] >= "2019-07-01", posts.pop("tokens"), strict=True)
    posts["text"] = [
        " ".join(trade.get(w, w) if late else w for w in words) for late, words in pairs
    ]
    posts.to_parquet(folder / "swapped.parquet")
    moved = Vectors.load(
        _built(folder / "swapped", folder / "swapped.parquet", "embeddings") / "embeddings"
    )
    z = shifts(moved)[1][moved.buckets.index("2019-07-01") - 1]
    judged = ~np.isnan(z)
    truth = np.isin(moved.terms, swapped)[judged]
    print(f"movers: AUC {roc_auc_score(truth, z[judged]):.3f}, on the {truth.sum()} used enough")
    source = _shuffled(results, folder / "shuffled.parquet", 0)
    still = Vectors.load(_built(folder / "still", source, "embeddings") / "embeddings")
    rho = [
        spearmanr(*pair, nan_policy="omit")[0]
        for pair in zip(shifts(still)[1], still.uses[1:], strict=True)
    ]
    print(f"shuffled: |Spearman| with frequency at most {np.abs(rho).max():.3f}")


def _hotspot_power(results: Path, outline: Outline) -> None:
    posts = Selection(Store.open(results), outline=outline)
    lon, lat, account = joined(posts, "lon", "lat", "account")
    lattice, spots = Lattice.of(outline, 500), np.column_stack([lon, lat])
    hexagon, random = lattice.locate(lon, lat), np.random.default_rng(0)
    maps = SharedMaps(lattice, Visits.of(hexagon, account), 3)
    everybody = ExactMaps(lattice, maps.baseline).population

    def hot(chance: np.ndarray | float) -> np.ndarray:
        topical = random.random(len(spots)) < chance
        found = maps.rate(Visits.of(hexagon[topical], account[topical]), main=True)
        return lattice.centres(found.keys)

    def is_found(site: np.ndarray) -> bool:
        chance = np.where(kilometres(spots, site) < 0.75, 0.1, 0.02)
        return (kilometres(hot(chance), site) < 1).any()

    false = sum(len(hot(0.02)) > 0 for _ in range(200))
    print(f"a random 2% as the topic: {false} of 200 maps show a hotspot")
    for fewest in (100, 300):
        busy = everybody.keys[everybody.accounts >= fewest]
        found = [*map(is_found, lattice.centres(random.choice(busy, 40 * bool(len(busy)))))]
        print(f"fivefold among {fewest}+ accounts: found {sum(found)} of {len(found)} times")


def places(folder: Path, data: Path) -> None:
    for name, (box, landmarks) in CITIES.items():
        area = {"name": "city", "bbox": box}
        results = _built(
            folder / name, data / name, "phrases", areas=[area], phrases=list(landmarks)
        )
        for phrase, (lon, lat) in landmarks.items():
            cells = pd.read_csv(results / f"phrases/city/{phrase.replace(' ', '-')}.csv")
            top = cells.loc[cells["posterior"].idxmax()]
            print(phrase, top.west <= lon <= top.east and top.south <= lat <= top.north)
        print(pd.read_csv(results / "phrases/city/_evaluation.csv").round(3).to_string())

        _hotspot_power(results, Outline.of_box(box))
    topics = [
        {"name": "tigers", "area": "city", "keywords": ["tigers", "comerica"]},
        {"name": "niagara", "area": "falls", "keywords": ["niagara", "falls"]},
    ]
    areas = [area, {"name": "falls", "bbox": [-79.2, 42.6, -78.5, 43.3]}]
    results = _built(folder / name, data / name, "hotspots", areas=areas, topics=topics)
    for path in results.glob("hotspots/*/summary.json"):
        print(path.parent.name, json.loads(path.read_text())["message"])


def filters(folder: Path, data: Path) -> None:
    events = {}
    for path in sorted(data.glob("crisislex/*.gz")):
        events[folder / path.stem] = pd.read_csv(path).drop_duplicates("text").set_index("id")
        events[folder / path.stem].to_csv(folder / path.stem)
    table = {}
    for path, posts in events.items():

        def accuracy(
            labelled: list[str], others: bool, path: Path = path, posts: pd.DataFrame = posts
        ) -> float:
            (place := path.with_suffix("")).mkdir(exist_ok=True)
            posts["label"][labelled].to_csv(place / "labels.csv")
            training = [str(other) for other in events if others and other != path]
            topic = {
                "name": "t",
                "relevant": ["on-topic"],
                "labels": "labels.csv",
                "training": training,
            }
            target = "results/relevance/t/predictions.parquet"
            _built(place, path, target, topics=[topic], keep_reposts=True)
            guesses = pd.read_parquet(place / target).set_index("id")["label"]
            if len(labelled) < len(posts):  # or else every prediction is out of fold
                guesses = guesses.drop(labelled)
            return (guesses == posts["label"][guesses.index]).mean()

        scores, asked = (
            {"own": accuracy(list(posts.index), False), "others": accuracy([], True)},
            [],
        )
        for _ in range(3):
            asked += pd.read_csv(path.with_suffix("") / "results/relevance/t/to_label.csv")[
                "id"
            ].tolist()
            scores["others and 300 own"] = accuracy(asked, True)
        table[path.stem] = scores
    print(pd.DataFrame(table).assign(mean=lambda scores: scores.mean(axis=1)).T.round(3))


def friends(_folder: Path, data: Path) -> None:
    people = read_people(*(str(data / f"gowalla_austin/{n}.csv.gz") for n in ("visits", "ties")))
    held = pd.read_csv(data / "gowalla_austin/ties_test.csv.gz")
    held = pair_counts(*(positions(held[end].tolist(), people.names) for end in held), len(people))
    usual = Community(name="austin", visits="visits.csv")
    places = geographic(people, Geometry.of(usual))
    for change in ({}, {"groups": 30}, {"alpha": 0}, {"alpha": 1}):
        method = Method.of(usual.model_copy(update=change))
        found = [modularity(held, method.cut(people.ties, places, seed)) for seed in range(10)]
        print(f"{method}: modularity {np.mean(found):.3f}, at least {min(found):.3f}")


ACCURACY = [outbreaks, decoys, vectors, places, filters, friends]
