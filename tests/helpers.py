"""Small corpora, and the workflow run as a user runs it."""

import csv
import html
import re
import subprocess
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pyarrow as pa
import yaml

from chatterscope.dumps.accounts import Pseudonyms
from chatterscope.dumps.clean import Cleaning
from chatterscope.dumps.discover import Source
from chatterscope.dumps.read import Tally, read_dump
from chatterscope.posts import paths
from chatterscope.posts.store import SCHEMA, Store, write_shard
from chatterscope.posts.words import Words

ROOT = Path(__file__).parent.parent
KEY = bytes(range(32))
POST_HEADER = ["id", "created_at", "user", "text", "lat", "lon"]
TOWN = {"name": "town", "bbox": [0, 0, 1, 1], "grid": 2}


def coded(texts):
    return Words.of(texts).coded()


def words(text, segment=True):
    return Words.of([text], segment=segment).token_lists()[0].as_py()


def stored(folder, posts, shard_posts=10**9):
    """A store of `posts`, which has any of its columns. `time` is in seconds; authors are names."""
    posts = pa.table(posts)
    given = {name: posts[name] for name in posts.column_names}
    size = len(posts)
    given["time"] = np.asarray(given.get("time", np.full(size, 1_600_000_000))) * 1000
    given["key"] = given.get("key", np.random.default_rng(0).integers(2**64, size=size, dtype="u8"))
    given["news"] = given.get("news", np.zeros(size, bool))
    for name in {"author", "handle"} & given.keys():
        given[name] = Pseudonyms(KEY)(given[name].combine_chunks().cast(pa.string()))
    schema = SCHEMA.remove(SCHEMA.get_field_index("tokens"))
    columns = [given.get(column.name, pa.nulls(size, column.type)) for column in schema]
    posts = pa.table(columns, schema=schema).sort_by("time")
    shards = []
    starts = range(0, size, shard_posts)
    for number, start in enumerate(starts):
        name = paths.shard_name(date(1971, 1, 1), date(2099, 1, 1), number, len(starts))
        shards.append(path := folder / f"{name}.arrow")
        beside = (paths.beside(path, table) for table in ("texts", "words"))
        write_shard(path, *beside, posts.slice(start, shard_posts), segment=True)
    return Store(shards)


def read(path, content=None, source=None, **cleaning):
    """A dump's cleaned posts as dicts, and its tally."""
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    tally = Tally()
    batches = read_dump(Source(str(path), **source or {}), Cleaning(KEY, **cleaning), tally)
    return [post for batch in batches for post in batch.to_pylist()], tally


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_table(path, header, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *body])


def command(*arguments):
    return [sys.executable, "-c", "from chatterscope.cli import main; main()", *map(str, arguments)]


def chatterscope(folder, *arguments, fails=False, env=None):
    done = subprocess.run(command(*arguments), cwd=folder, capture_output=True, text=True, env=env)
    output = done.stdout + done.stderr
    assert bool(done.returncode) == fails, output[-4000:]
    assert "Traceback" not in output, output[-4000:]
    return output


def configure(folder, **config):
    (folder / "config.yaml").write_text(yaml.safe_dump(config), encoding="utf-8")


def build(folder, *arguments, **options):
    """Run the workflow, and return the rule of each job that ran, or would with `-n`."""
    output = chatterscope(folder, "run", "config.yaml", *arguments, "--verbose", **options)
    return re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.MULTILINE)


def refusal(folder, *arguments):
    """The last line of a run that must fail."""
    return chatterscope(folder, "run", "config.yaml", *arguments, fails=True).splitlines()[-1]


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def results(folder):
    """Every file that users read, by its name under `results/`."""
    private = ("work/", "logs/", ".written/", "labels/", "edited/")
    return {n: c for n, c in contents(folder / "results").items() if not n.startswith(private)}


def report_text(folder):
    page = (folder / "results/report/index.html").read_text(encoding="utf-8")
    return html.unescape(page[: page.index("</main>")])


def chatter(day, count, say="", accounts=None, first_id=0, seed=0):
    """Rows for `POST_HEADER`: everyday posts of one day, all over a square degree."""
    random = np.random.default_rng([seed, first_id, date.fromisoformat(day).toordinal()])
    return [
        [
            first_id + number + 1,
            f"{day} {number * 24 // count:02}:{random.integers(60):02}:00",
            f"person{number % accounts if accounts else random.integers(200)}",
            " ".join([*say.split(), *(f"w{n}" for n in random.zipf(1.3, 7) % 300)]),
            *random.random(2).round(4),
        ]
        for number in range(count)
    ]
