"""Whatever happened before, the results are those of a run from scratch."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time
from collections import Counter
from datetime import date, timedelta

import pandas as pd
import pytest
import yaml
from helpers import (
    POST_HEADER,
    ROOT,
    TOWN,
    build,
    chatter,
    chatterscope,
    command,
    configure,
    contents,
    results,
    rows,
    write_table,
)

from chatterscope.explorer.places import Places
from chatterscope.explorer.words import WordsInTime
from chatterscope.settings import Settings

TOPIC = {"name": "pox", "area": "town", "keywords": ["zorpox"], "to_label": 6}
CONFIG = {
    "inputs": ["dumps"],
    "watch": ["fever", "cough"],
    "warnings": {"min_history": 1},
    "areas": [TOWN],
    "phrases": ["zorpox"],
    "topics": [TOPIC],
}
CHANGES = [
    {"bucket": "2 months"},
    {"timezone": "Asia/Tokyo", "bucket": "10 days"},
    {"accounts": {"exclude": ["person1", "person2"]}},
    {"watch": ["w2"], "stop_words": ["w1"]},
    {"watch": [], "phrases": ["w1", "w2 w1"]},
    {"topics": [TOPIC | {"start": "2021-01-01", "windows": [{"name": "all"}]}]},
    {"corpus": {"area": "town", "end": "2021-06-30"}, "min_accounts": 5},
    {"communities": [{"name": "folk", "area": "town"}], "keep_columns": ["user"]},
]


def add_dump(folder, day, first_id):
    posts = chatter(day, 120, first_id=first_id) + chatter(
        day, 25, "zorpox fever", None, first_id + 120
    )
    write_table(folder / f"dumps/{first_id}.csv", POST_HEADER, posts)


def from_scratch(folder, *targets):
    """Only the user's own files go along."""
    copy = folder.with_name(f"{folder.name} again")
    shutil.copytree(folder, copy, ignore=shutil.ignore_patterns("results", ".snakemake"))
    if (folder / "results/labels").exists():
        shutil.copytree(folder / "results/labels", copy / "results/labels")
    build(copy, *targets)
    return results(copy)


def differing(first, second):
    return sorted(
        name for name in first.keys() | second.keys() if first.get(name) != second.get(name)
    )


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    for number, day in enumerate(["2020-11-05", "2020-12-05", "2021-01-05", "2021-02-05"]):
        add_dump(folder, day, 1000 * number)
    configure(folder, **CONFIG)
    build(folder)
    return folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "study")


class Session:
    """What a user might do to a study."""

    def __init__(self, folder, seed):
        self.folder, self.random = folder, random.Random(seed)
        self.own, self.labels, self.next_id = {}, {}, 10_000

    def append(self):
        self.next_id += 1000
        day = str(date(2020, 1, 1) + timedelta(self.random.randrange(1000)))
        add_dump(self.folder, day, self.next_id)

    def remove(self):
        dumps = sorted(set((self.folder / "dumps").iterdir()) - {self.folder / "dumps/2000.csv"})
        self.random.choice(dumps).unlink()

    def swap_for_an_older_file(self):
        add_dump(self.folder, "2020-10-20", 0)
        os.utime(self.folder / "dumps/0.csv", (0, 0))

    def reconfigure(self):
        configure(self.folder, **CONFIG | self.random.choice(CHANGES))

    def copy(self):
        how = self.random.choice([shutil.copy, shutil.copy2])  # with new times, or the old ones
        target, unseen = (
            self.folder.with_name(f"{self.folder.name}+"),
            shutil.ignore_patterns(".snakemake"),
        )
        self.folder = shutil.copytree(self.folder, target, ignore=unseen, copy_function=how)

    def delete_outputs(self):
        keep = (*self.own, "labels/", "edited/")
        names = sorted(n for n in contents(self.folder / "results") if not n.startswith(keep))
        for name in self.random.sample(names, 6):
            if not name.endswith("to_label.csv"):
                (self.folder / "results" / name).unlink()

    def delete_the_cache(self):
        shutil.rmtree(self.folder / "results/work", ignore_errors=True)

    def save_a_file(self):
        place = self.random.choice(["posts", "warnings", "phrases/town", "relevance/pox", "report"])
        self.own[name := f"{place}/mine-{len(self.own)}.csv"] = b"mine\r\n"
        write_table(self.folder / "results" / name, ["mine"], [])

    def label(self):
        asked = rows(sheet := self.folder / "results/relevance/pox/to_label.csv")
        for number, row in enumerate(asked):
            row["label"] = self.labels[row["id"]] = ["relevant", "other"][number % 2]
        write_table(sheet, asked[0], [row.values() for row in asked])


@pytest.mark.parametrize("seed", range(int(os.environ.get("SESSIONS", "3"))))
def test_any_session_ends_equal_to_a_fresh_run(folder, seed):
    session = Session(folder, seed)
    actions = [name for name in vars(Session) if not name.startswith("_")]
    session.random.shuffle(steps := [*actions, "append", "reconfigure", "delete_outputs"])
    for number, action in enumerate(steps):
        getattr(session, action)()
        if number % 3 == 1:
            build(
                session.folder, session.random.choice(["report", "posts", "phrases", "relevance"])
            )
    build(folder := session.folder)
    chatterscope(folder, "clean")
    assert differing(results(folder), from_scratch(folder) | session.own) == [], steps
    found = pd.read_parquet(folder / "results/relevance/pox/predictions.parquet").set_index("id")
    kept = pd.concat(map(pd.read_csv, sorted(folder.glob("results/labels/pox/*.csv"))))
    assert dict(zip(kept["id"].astype(str), kept["label"], strict=True)) == session.labels
    assert found["given"].dropna().to_dict().items() <= session.labels.items()
    assert build(folder) == []


def test_a_copy_without_snakemakes_records_follows_its_config(folder):
    shutil.rmtree(folder / ".snakemake")
    assert build(folder) == []
    configure(folder, **CONFIG, accounts={"exclude": ["person1"]})
    plain = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c2", "posts"]
    done = subprocess.run([*plain, "--configfile", "config.yaml"], cwd=folder, capture_output=True)
    assert b"The report is out of date" in done.stderr
    assert sum(int(row["filtered"]) for row in rows(folder / "results/ingest/accounting.csv")) > 0


def test_deleted_outputs_are_rebuilt(folder):
    before = results(folder)
    for name in ("warnings/alarms.csv", "posts/2020-11.parquet", "embeddings/2020-11-01.bin"):
        (folder / "results" / name).unlink()
    shutil.rmtree(folder / "results/work/snapshots")
    assert "read_dumps" not in build(folder)
    assert results(folder) == before


def test_an_append_costs_only_what_is_new(folder):
    def times():
        found = (
            p
            for n in ("posts", "work/store", "work/snapshots")
            for p in (folder / "results" / n).iterdir()
        )
        return {(path.name, path.stat().st_mtime_ns) for path in found}

    before = times()
    add_dump(folder, "2021-03-01", 9000)
    output = chatterscope(folder, "run", "config.yaml", "warnings")
    log = (folder / "results/logs/snakemake.log").read_text()
    jobs = Counter(line for line in log.splitlines() if line.startswith("localrule"))
    assert max(jobs.values()) == 1
    assert {name[:8] for name, _ in before - times()} == {"20210101", "index.js"}
    assert "The report is out of date" in output
    assert len(rows(folder / "results/ingest/accounting.csv")) == 5


def test_examples_hold_their_term_after_a_late_dump(folder):
    write_table(folder / "dumps/!late.csv", POST_HEADER, chatter("2020-12-01", 90, first_id=7000))
    build(folder, "posts")
    words = WordsInTime(
        folder / "results", Settings(**yaml.safe_load((folder / "config.yaml").read_text()))
    )
    [by_bucket] = words.posts("zorpox", "2020-12-01")
    [by_cell] = Places(folder / "results").posts("zorpox", 0, area="town")
    assert len(by_bucket.texts) == len(by_cell.texts) == 10
    assert all("zorpox" in text for text in (*by_bucket.texts, *by_cell.texts))


def test_after_a_kill_the_error_gives_the_one_step_to_take(folder):
    before = results(folder)
    shutil.rmtree(folder / "results")
    arguments = command("run", "config.yaml")
    with subprocess.Popen(
        arguments, cwd=folder, stderr=subprocess.DEVNULL, start_new_session=True
    ) as run:
        while run.poll() is None and not list(folder.glob("results/logs/count_terms/*")):
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGKILL)
    assert "--unlock" in chatterscope(folder, "run", "config.yaml", fails=True).splitlines()[-1]
    build(folder, "--unlock")
    assert "read_dumps" not in build(folder)
    assert results(folder) == before
