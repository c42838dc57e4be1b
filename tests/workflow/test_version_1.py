"""A study of release 0.1.0 runs on unchanged.

`version_1.tar.xz` is such a study on generated posts, with its pictures and caches emptied. It has
six labels in a listed file, six from the explorer, and six in each of two rounds of its sheet. Its
three dumps all number their rows from 1.
"""

import re
import tarfile
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, build, chatterscope, contents, results, rows

TABLES = ("posts/2012-09.parquet", "relevance/fire/predictions.parquet")
MINE = {
    "warnings/notes.txt",
    "phrases/town/fire-smoke.qgz",
    "report/figures/hotspots-for-the-paper.png",
    "report/figures/hotspots-fire.jpg",
}


@pytest.fixture(scope="module")
def studies(tmp_path_factory):
    """As it was, and after a run."""
    folders = [tmp_path_factory.mktemp(name) for name in ("before", "after")]
    with tarfile.open(Path(__file__).with_name("version_1.tar.xz")) as archive:
        for folder in folders:
            archive.extractall(folder, filter="data")
    for name in MINE:
        (folders[1] / "study/results" / name).write_text("mine")
    build(folders[1] / "study")
    return [folder / "study" for folder in folders]


def test_the_same_posts_and_pseudonyms(studies):
    before, after = (
        pd.read_parquet(study / "results/posts").sort_values(["time", "id"], ignore_index=True)
        for study in studies
    )
    same = ["id", "time", "author", "handle", "news", "lang", "lat", "lon"]
    pd.testing.assert_frame_equal(before[same], after[same])


def test_every_label(studies):
    found = pd.read_parquet(studies[1] / "results/relevance/fire/predictions.parquet")
    given = found.dropna(subset="given")
    assert len(given) == 24
    assert ((given["id"].astype(int) <= 74) == (given["given"] == "relevant")).all()
    before, after = map(contents, studies)
    own = [name for name in before if "labels" in name or not name.startswith("results/")]
    assert len(own) == 8 and all(before[name] == after[name] for name in own)


def test_every_file_and_column_even_after_clean(studies):
    chatterscope(studies[1], "clean")
    before, after = map(results, studies)
    names = {name for name in before if not name.endswith(".snakemake_timestamp")}
    assert len(names) > 70 and names | MINE <= after.keys()
    assert all(after[name] for name in names) and not (studies[1] / "results/edited").exists()
    for name in (name for name in names if name.endswith(".csv") and before[name]):
        old, new = (
            {*files[name].splitlines()[0].decode("utf-8-sig").split(",")}
            for files in (before, after)
        )
        assert old <= new or name.endswith("exploration/terms.csv"), name
    for name in TABLES:
        old, new = (set(pd.read_parquet(study / "results" / name)) for study in studies)
        assert old - {"row"} <= new
    assert build(studies[1]) == []


def test_every_command_and_target(studies, tmp_path):
    study, hot = studies[1], "results/hotspots/fire/gi_star.geojson"
    targets = "posts embeddings classifiers warnings phrases relevance hotspots communities report"
    assert build(study, *targets.split()) == []
    assert "nearest to fever" in chatterscope(study, "near", "fever", "--results", "results")
    options = "--area town --bbox 0,0,1,1 --grid 1 --start 2012-10-01 --end 2012-10-31 --out"
    chatterscope(study, "where", "fire smoke", *options.split(), tmp_path / "a.csv")
    assert rows(tmp_path / "a.csv")[0]["phrase_posts"] == "14"
    assert "jaccard" in chatterscope(study, "compare", hot, hot, "--json")


def test_the_librarys_example(demo, monkeypatch, capsys):
    monkeypatch.chdir(demo)
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])
    assert "'cell': 'r3c2'" in capsys.readouterr().out
