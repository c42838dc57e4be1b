"""A town, and a topic mapped from the store to its files."""

import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from helpers import stored

from chatterscope.hotspots.files import write_exact, write_shared
from chatterscope.hotspots.lattice import Lattice
from chatterscope.hotspots.post_sets import Predictions
from chatterscope.hotspots.topic_maps import map_topic
from chatterscope.settings import Settings
from chatterscope.space.outline import Outline

BOX, CENTRE = [9.95, 49.95, 10.15, 50.15], np.array([10.05, 50.05])
LATTICE = Lattice.of(Outline.of_box(BOX), 500)


def town(seed, size=30_000):
    """A dense centre, and accounts of very unequal activity who post near home."""
    random = np.random.default_rng(seed)
    activity = random.lognormal(0, 1.2, 5000)
    account = random.choice(5000, size, p=activity / activity.sum())
    homes = CENTRE + random.normal(0, 0.012, (5000, 2))
    lon, lat = (homes[account] + random.normal(0, 0.003, (size, 2))).T
    time = 1_600_000_000 + 25 * np.arange(size)
    return {"author": account, "lon": lon, "lat": lat, "time": time}, random


def mapped(results, posts, filters, truth=None, shard_posts=10**9, box=BOX, **topic):
    """Map the topic `t`. `filters` are masks over posts in time order; the first is chosen."""
    folders = [results / name for name in ("store", "hotspots/t", "hotspots-exact/t")]
    for folder in folders:
        folder.mkdir(parents=True)
    key = np.random.default_rng(1).integers(2**64, size=len(posts["time"]), dtype="u8")
    store = stored(folders[0], posts | {"key": key}, shard_posts)
    columns = {name: np.where(kept, "yes", "no") for name, kept in filters.items()}
    columns["given"] = (
        pa.nulls(len(key), "string") if truth is None else np.where(truth, "yes", "no")
    )
    time = pa.array(posts["time"] * 1000, pa.timestamp("ms", "UTC"))
    table = pa.table({"key": key, "time": time, **columns}).filter(np.any([*filters.values()], 0))
    pq.write_table(table, results / "predictions.parquet")
    predictions = Predictions(
        results / "predictions.parquet", [*filters], next(iter(filters)), ["yes"], truth is not None
    )
    topics = [{"name": "t", "area": "a", "keywords": ["word"], **topic}]
    settings = Settings(inputs=["x"], areas=[{"name": "a", "bbox": box}], topics=topics)
    maps = map_topic(store, settings, settings.topics[0], predictions)
    write_shared(folders[1], maps)
    write_exact(folders[2], maps)
    return results


def features(path, lattice=LATTICE):
    """Each hexagon's properties, by its key."""
    found = json.loads(path.read_bytes())["features"]
    centres = [np.mean(item["geometry"]["coordinates"][0][:6], 0) for item in found]
    keys = lattice.locate(*np.reshape(centres, (-1, 2)).T).tolist()
    return {key: item["properties"] for key, item in zip(keys, found, strict=True)}
