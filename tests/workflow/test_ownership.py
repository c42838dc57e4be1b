"""A run touches no file that it did not write, and removes nothing for being unasked."""

import shutil

import pandas as pd
import pytest
from helpers import (
    POST_HEADER,
    TOWN,
    build,
    chatter,
    chatterscope,
    configure,
    contents,
    refusal,
    report_text,
    results,
    write_table,
)

SMALL = {"inputs": ["archive", "dumps"]}
FULL = SMALL | {
    "watch": ["fever"],
    "areas": [TOWN],
    "phrases": ["zorpox", "w1"],
    "topics": [
        {"name": "pox", "area": "town", "keywords": ["zorpox"], "windows": [{"name": "all"}]}
    ],
    "communities": [{"name": "folk", "area": "town"}],
}
USERS_FILES = [
    "posts/2019-05.parquet",
    "relevance/hand_labels.csv",
    "communities/notes.docx",
    "warnings/notes.txt",
    "phrases/town/mine.csv",
    "relevance/pox/exploration/pyramid.png",
    "report/figures/poster.png",
    "work/dumps/mine.json",
]


def with_dumps(folder):
    write_table(folder / "archive/a.csv", POST_HEADER, chatter("2012-09-05", 150, "zorpox"))
    write_table(folder / "dumps/b.csv", POST_HEADER, chatter("2012-10-05", 300, first_id=150))
    return folder


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = with_dumps(tmp_path_factory.mktemp("built"))
    for name in USERS_FILES:
        write_table(folder / "results" / name, ["mine"], [])
    configure(folder, **FULL)
    build(folder)
    return folder


@pytest.fixture
def folder(built, tmp_path):
    return shutil.copytree(built, tmp_path / "study")


@pytest.mark.parametrize("spelling", ["dots", "linked results", "linked folder", "linked dump"])
def test_dumps_among_the_results_are_refused(tmp_path, spelling):
    study, raw = tmp_path / "study", tmp_path / "data/posts/2012-10.parquet"
    raw.parent.mkdir(parents=True)
    (study / "dumps").mkdir(parents=True)
    pd.DataFrame({"date": ["2012-10-01"], "text": ["raw"]}).to_parquet(raw)
    config = {"inputs": ["../data/posts"]}
    if spelling == "dots":
        config["results"] = "../data"
    elif spelling == "linked results":
        (study / "results").symlink_to(tmp_path / "data")
    elif spelling == "linked folder":
        (study / "results").mkdir()
        (study / "results/posts").symlink_to(raw.parent)
    else:
        (study / "dumps/a.parquet").symlink_to(raw)
        config = {"inputs": ["dumps"], "results": "../data"}
    configure(study, **config)
    before = contents(tmp_path / "data")
    assert "lies where runs write" in refusal(study, "posts")
    assert contents(tmp_path / "data") == before


@pytest.mark.parametrize("name", ["posts/2012-10.parquet", "ingest/daily.csv", "movers/terms.csv"])
def test_a_users_file_in_a_results_place_stops_the_run(tmp_path, name):
    write_table(with_dumps(tmp_path) / "results" / name, ["mine"], [])
    configure(tmp_path, **SMALL)
    assert f"{name} is in the way" in refusal(tmp_path)
    assert (tmp_path / "results" / name).read_text() == "mine\n"


def test_only_clean_removes_what_is_no_longer_asked_for(folder):
    before = results(folder)
    configure(folder, **SMALL, areas=[TOWN], phrases=["w1"])
    build(folder)
    assert before.keys() == results(folder).keys()
    assert not any(
        word in report_text(folder) for word in ("“zorpox”", "Communities", "Early warn")
    )

    listed = chatterscope(folder, "clean", "--dry-run")
    assert "phrases/town/zorpox.csv" in listed and before.keys() == results(folder).keys()
    chatterscope(folder, "clean", "config.yaml")
    gone = before.keys() - results(folder).keys()
    assert gone == {line.removeprefix("results/") for line in listed.splitlines()[:-1]}
    assert {"warnings/alarms.csv", "report/figures/phrase-town-zorpox.png"} <= gone
    assert not (folder / "results/hotspots/pox").exists()
    assert all((folder / "results" / name).read_text() == "mine\n" for name in USERS_FILES)
    assert build(folder) == []


def test_a_result_changed_by_hand_is_kept_and_rebuilt(folder):
    before = results(folder)
    for name in ("warnings/alarms.csv", "phrases/town/w1.csv"):  # Snakemake knows only the first
        (folder / "results" / name).write_text("my notes")
    assert "results/edited/warnings/alarms.csv" in chatterscope(folder, "run", "config.yaml")
    assert results(folder) == before
    assert set(contents(folder / "results/edited").values()) == {b"my notes"}
    assert len(contents(folder / "results/edited")) == 2


def test_the_demo_refuses_a_real_studys_folder(folder):
    before = contents(folder / "results")
    assert "holds a real study" in chatterscope(folder, "run", "demo", fails=True)
    assert contents(folder / "results") == before and not (folder / "demo").exists()


def test_the_demo_runs_again_after_its_results_are_deleted(tmp_path):
    (tmp_path / "demo").mkdir()
    (mine := tmp_path / "demo/posts.jsonl.gz").write_text("mine")
    small = ("run", "demo", "posts", "--config", "synthetic={posts: 2000}")
    assert "did not write it" in chatterscope(tmp_path, *small, fails=True)
    mine.unlink()
    for _ in range(2):
        shutil.rmtree(tmp_path / "results", ignore_errors=True)
        chatterscope(tmp_path, *small)
    assert {path.name for path in (tmp_path / "results").glob("[ep]*")} == {"posts"}


def test_an_emptied_folder_or_a_lost_key_stops_the_run(folder):
    before = contents(folder / "results")
    (folder / "archive/a.csv").rename(folder / "a.csv")
    assert "archive held dumps in the last run, and holds none now" in refusal(folder)
    (folder / "a.csv").rename(folder / "archive/a.csv")
    (folder / "chatterscope.key").unlink()
    assert "chatterscope.key is missing" in refusal(folder)
    assert contents(folder / "results") == before and not (folder / "chatterscope.key").exists()


@pytest.mark.parametrize("inputs", [["archive", "dumps"], ["*/*.csv"]])
def test_a_mount_point_with_only_a_note_in_it_stops_the_run(tmp_path, inputs):
    write_table(tmp_path / "archive/a.csv", POST_HEADER, chatter("2020-02-01", 9))
    write_table(tmp_path / "dumps/b.csv", POST_HEADER, chatter("2020-03-01", 9, first_id=50))
    configure(tmp_path, inputs=inputs)
    build(tmp_path, "posts")
    (tmp_path / "archive/a.csv").unlink()
    (tmp_path / "archive/README.txt").write_text("Mount the disk here.")
    for _ in range(2):
        said = chatterscope(tmp_path, "run", "config.yaml", "posts", fails=True)
        assert "archive held dumps" in said.splitlines()[-1]
    assert (tmp_path / "results/posts/2020-02.parquet").exists()
    shutil.rmtree(tmp_path / "archive")
    configure(tmp_path, inputs=inputs[-1:])
    build(tmp_path, "posts")
    assert not (tmp_path / "results/posts/2020-02.parquet").exists()


def test_a_dry_run_writes_nothing(tmp_path, folder):
    configure(with_dumps(new := tmp_path / "new"), **FULL)
    (folder / "results/relevance/pox/to_label.csv").write_text("id,label\n1,relevant\n")
    for study in (new, folder):
        before = contents(study)
        assert build(study, "-n")
        assert {n: c for n, c in contents(study).items() if ".snakemake/" not in n} == {
            n: c for n, c in before.items() if ".snakemake/" not in n
        }
