"""The whole chain as a competent script on the usual libraries, using every core where it can.

Run in a folder from `harness.project`, it prints each stage's seconds. It shares no code with
Chatterscope, and its pieces are also the peers of the single stages.
"""

import json
import re
import sys
import time
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import esda
import geopandas as gpd
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import shapely
import yaml
from gensim.models import KeyedVectors, Word2Vec
from libpysal.weights import DistanceBand
from nltk.lm import KneserNeyInterpolated
from nltk.tokenize import TweetTokenizer
from nltk.util import everygrams
from scipy.linalg import orthogonal_procrustes
from scipy.stats import binom
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GroupKFold, cross_val_predict, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neural_network import MLPClassifier
from sklearn.svm import LinearSVC

CORES = 2
_TOKENISER = TweetTokenizer(preserve_case=False, strip_handles=True)
_WORD = re.compile(r"#?[^\W\d][\w']*")
_STOP_WORDS = ENGLISH_STOP_WORDS - {"fire"}
_SHARED: dict[str, Any] = {}  # forked workers read this, which spares pickling the posts


def tokens(text: str) -> list[str]:
    return [token for token in _TOKENISER.tokenize(text) if _WORD.fullmatch(token)]


def content(words: Iterable[str]) -> list[str]:
    return [sys.intern(word) for word in words if word not in _STOP_WORDS]


def _tokenised(posts: pd.DataFrame) -> pd.DataFrame:
    return posts.assign(tokens=posts["text"].map(tokens))


def read_csv(source: Path, target: Path, cores: int) -> pd.DataFrame:
    posts = pd.read_csv(source, dtype={"id": str}, parse_dates=["created_at"], engine="pyarrow")
    posts = posts[~posts["text"].str.startswith("RT @")].drop_duplicates("id")
    chunks = (posts[start : start + 50_000] for start in range(0, len(posts), 50_000))
    target.mkdir(exist_ok=True)
    parts = []
    with Pool(cores) as pool:
        for number, part in enumerate(pool.imap(_tokenised, chunks)):
            part.to_parquet(target / f"{number}.parquet")
            parts.append(part.assign(tokens=part["tokens"].map(content)).drop(columns="text"))
    return pd.concat(parts, ignore_index=True)


def aligned_word2vec(buckets: Iterable[list[list[str]]], size: int = 100) -> list[KeyedVectors]:
    """CBOW for 5 epochs on each bucket, turned onto the one before by Procrustes."""
    models: list[KeyedVectors] = []
    for sentences in buckets:
        model = Word2Vec(sentences, vector_size=size, max_final_vocab=15_000, workers=CORES).wv
        if models:
            shared = [word for word in model.index_to_key if word in models[-1]]
            model.vectors = (
                model.vectors @ orthogonal_procrustes(model[shared], models[-1][shared])[0]
            )
        models.append(model)
    return models


def classify(models: list[KeyedVectors], watch: list[str]) -> float:
    from umap import UMAP

    terms = [word for word in models[0].index_to_key if all(word in model for model in models)]
    vectors = np.array([model[terms] for model in models])
    rows = np.concatenate([vectors[:-1], vectors[1:]], axis=2).reshape(-1, 200)
    labels, word = np.resize(np.isin(terms, watch), len(rows)), np.arange(len(rows)) % len(terms)
    plt.scatter(
        *UMAP().fit_transform(vectors[-1]).T, s=2
    )  # one bucket, not all: that saves minutes
    plt.savefig("conventional/umap.png")
    KMeans(8, n_init=2).fit(rows[:, 100:] - rows[:, :100])
    network = MLPClassifier((128, 256, 256), max_iter=5, batch_size=256)
    options = {"groups": word, "cv": GroupKFold(5), "method": "predict_proba", "n_jobs": CORES}
    return roc_auc_score(labels, cross_val_predict(network, rows, labels, **options)[:, 1])


def warn(buckets: Iterable[list[list[str]]], watch: list[str]) -> pd.DataFrame:
    history, tables, listed = [], [], set(watch)
    for sentences in buckets:
        texts = [set(words) for words in set(map(tuple, sentences))]
        now = pd.Series(Counter(chain.from_iterable(texts)))
        shared = pd.Series(Counter(chain.from_iterable(t for t in texts if t & listed)))
        if past := history[-12:]:
            before = sum(counts.reindex(now.index, fill_value=0) for counts, _ in past)
            share = len(texts) / (len(texts) + sum(size for _, size in past))
            burst = -np.log10(binom.sf(now - 1, now + before, share).clip(1e-300))
            tables.append((burst * shared.reindex(now.index) / (now + 2)).nlargest(10))
        history.append((now, len(texts)))
    return pd.concat(tables)


def kneser_ney(sentences: list[list[str]]) -> KneserNeyInterpolated:
    model = KneserNeyInterpolated(2)
    model.fit((everygrams(words, max_len=2) for words in sentences), chain.from_iterable(sentences))
    return model


def likelihood(model: KneserNeyInterpolated, phrase: str) -> float:
    first, *rest = words = phrase.split()
    following = [model.score(word, [before]) for before, word in zip(words, rest, strict=False)]
    return model.counts.unigrams.freq(first) * float(np.prod(following))


def _cell_scores(cell: int) -> list[float]:
    sentences = _SHARED["cells"].get_group(cell).tolist()
    model = kneser_ney(sentences)
    return [len(sentences) * likelihood(model, phrase) for phrase in _SHARED["phrases"]]


def map_phrases(posts: pd.DataFrame, box: list[float], phrases: list[str]) -> None:
    column, row = (
        (posts[a] - box[i]) / (box[i + 2] - box[i]) * 10 // 1 for i, a in enumerate(["lon", "lat"])
    )
    cell = (row * 10 + column)[column.between(0, 9) & row.between(0, 9)].astype(int)
    _SHARED.update(cells=posts["tokens"][cell.index].groupby(cell), phrases=phrases)
    cells, scores = list(_SHARED["cells"].indices), np.zeros((100, len(phrases)))
    with Pool(CORES) as pool:
        scores[cells] = pool.map(_cell_scores, cells, chunksize=1)
    for phrase, posterior in zip(phrases, (scores / scores.sum(0)).T, strict=True):
        plt.imshow(posterior.reshape(10, 10), origin="lower")
        plt.savefig(f"conventional/{phrase}.png")
        plt.close()


def filter_topic(posts: pd.DataFrame, keyword: str, labels: pd.DataFrame) -> pd.DataFrame:
    candidates = posts[[keyword in words for words in posts["tokens"]]]
    features = CountVectorizer(analyzer=list, binary=True).fit_transform(candidates["tokens"])
    label = candidates["id"].map(labels.set_index("id")["label"])
    known = features[label.notna().to_numpy()], label.dropna().to_numpy(object)
    models = MultinomialNB(), LinearSVC(), MLPClassifier((8,), max_iter=20)
    chosen = max(models, key=lambda model: cross_val_score(model, *known).mean())
    return candidates[chosen.fit(*known).predict(features) == "relevant"]


def gi_star(x: np.ndarray, y: np.ndarray, cells: gpd.GeoDataFrame, band: float) -> np.ndarray:
    _, cell = cells.sindex.query(gpd.points_from_xy(x, y), predicate="intersects")
    counts = np.bincount(cell, minlength=len(cells)).astype(float)
    weights = DistanceBand(cells.centroid.get_coordinates().to_numpy(), band)
    return esda.G_Local(counts, weights, transform="B", star=True, permutations=0).Zs


def map_hotspots(relevant: pd.DataFrame, width: float = 500) -> None:
    located = relevant.dropna(subset=["lon", "lat"])
    points = gpd.GeoSeries.from_xy(located["lon"], located["lat"], crs=4326)
    points = points.to_crs(points.estimate_utm_crs())
    west, south, east, north = points.total_bounds
    xs, ys = np.meshgrid(
        np.arange(west, east + width, width), np.arange(south, north + width, width * 0.75**0.5)
    )
    xs[1::2] -= width / 2
    corners = np.exp(1j * np.radians(np.arange(30, 390, 60))) * width / 3**0.5
    rings = (xs + 1j * ys).reshape(-1, 1) + corners
    cells = gpd.GeoDataFrame(
        geometry=shapely.polygons(np.dstack([rings.real, rings.imag])), crs=points.crs
    )
    cells["z"] = gi_star(points.x, points.y, cells, width * 1.01)
    cells[cells["z"] > 1.96].to_file("conventional/hotspots.geojson")
    cells.plot("z").figure.savefig("conventional/hotspots.png")


def main() -> None:
    config, seconds, started = yaml.safe_load(Path("config.yaml").read_text()), {}, time.time()

    def done(stage: str) -> None:
        seconds[stage] = round(time.time() - started - sum(seconds.values()), 1)

    posts = read_csv(Path("dumps/posts.csv.gz"), Path("conventional"), CORES)
    done("posts")
    month = posts["created_at"].dt.year * 12 + posts["created_at"].dt.month - 1
    buckets = [part.tolist() for _, part in posts["tokens"].groupby(month // 2)]
    map_phrases(posts, config["areas"][0]["bbox"], config["phrases"])
    done("phrases")
    models = aligned_word2vec(buckets)
    for number, model in enumerate(models):
        model.save_word2vec_format(f"conventional/{number}.bin", binary=True)
    done("embeddings")
    classify(models, config["watch"])
    done("classifiers")
    warn(buckets, config["watch"]).to_csv("conventional/warnings.csv")
    done("warnings")
    labels = pd.read_csv("labels.csv", dtype=str)
    map_hotspots(filter_topic(posts, config["topics"][0]["keywords"][0], labels))
    done("relevance and hotspots")
    print(json.dumps(seconds))


if __name__ == "__main__":
    main()
