"""After an append, a removal or a kill, the results are those of a run from scratch."""

import os
import shutil
import signal
import subprocess
import time
from collections import Counter

import pytest
from helpers import build, chatterscope, command, configure

from chatterscope.synthetic.files import write_csv
from chatterscope.synthetic.generator import generate

POSTS = next(generate(36_000))  # 1,000 a month
CONFIG = {"inputs": ["dumps"], "watch": ["fever", "cough"], "warnings": {"min_history": 1}}


def results(folder):
    paths = [
        p for name in ("posts", "ingest", "warnings") for p in folder.glob(f"results/{name}/[!.]*")
    ]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def unbuilt_copy(folder):
    ignored = shutil.ignore_patterns("results", ".snakemake")
    return shutil.copytree(folder, folder.with_name("scratch"), ignore=ignored)


def from_scratch(folder):
    build(copy := unbuilt_copy(folder), "posts", "warnings")
    return results(copy)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    (folder / "dumps").mkdir()
    write_csv(folder / "dumps/a.csv.gz", [POSTS[:2500]])
    write_csv(folder / "dumps/b.csv.gz", [POSTS[2400:3500]])
    configure(folder, **CONFIG)
    build(folder, "posts", "warnings")
    return folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "study")


def test_an_append_rebuilds_only_the_period_that_it_touches(folder):
    snapshots = set((folder / "results/work/snapshots").iterdir())
    write_csv(folder / "dumps/c.csv.gz", [POSTS[3500:3800]])
    jobs = Counter(build(folder, "posts", "warnings"))
    assert (jobs["read_dumps"], jobs["gather_month"], jobs["count_pairs"]) == (1, 1, 1)
    assert len(snapshots & set((folder / "results/work/snapshots").iterdir())) == 3
    assert results(folder) == from_scratch(folder)


def test_a_removed_dump_leaves_nothing_stale(folder):
    (folder / "dumps/b.csv.gz").unlink()
    build(folder, "posts", "warnings")
    assert not list(folder.glob("results/**/2021-04*"))
    assert results(folder) == from_scratch(folder)


def test_a_dump_replaced_by_an_older_file_and_another_bucket(folder):
    write_csv(folder / "dumps/a.csv.gz", [POSTS[:1500]])
    os.utime(folder / "dumps/a.csv.gz", (0, 0))
    configure(folder, **CONFIG, bucket="2 months")
    build(folder, "posts", "warnings")
    assert not list(folder.glob("results/**/2021-02-01*"))
    assert results(folder) == from_scratch(folder)


def test_after_a_kill_the_error_gives_the_one_step_to_take(folder):
    copy = unbuilt_copy(folder)
    arguments = command("run", "config.yaml", "posts", "warnings")
    with subprocess.Popen(
        arguments, cwd=copy, stderr=subprocess.DEVNULL, start_new_session=True
    ) as run:
        while run.poll() is None and not list(copy.glob("results/logs/count_pairs/*")):
            time.sleep(0.01)
        os.killpg(run.pid, signal.SIGKILL)
    assert "--unlock" in chatterscope(copy, "run", "config.yaml", "posts", "warnings", fails=True)
    build(copy, "--unlock")
    assert "read_dumps" not in build(copy, "posts", "warnings")
    assert results(copy) == results(folder)
