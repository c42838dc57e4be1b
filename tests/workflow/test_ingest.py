"""From a folder of dumps to posts, through the workflow."""

import gzip
import json

import pandas as pd
from helpers import build, chatterscope, configure, rows, write_table

from chatterscope.dumps.accounting import FATES

HEADER = ["id", "created_at", "user", "text"]


def test_a_mixed_folder(tmp_path):
    chatterscope(tmp_path, "init", "my study")
    folder = tmp_path / "my study"
    dumps, day = folder / "dumps", "2020-03-01 10:00:00"
    long_id = "1234567890123456789"
    write_table(dumps / "a {1}.csv", HEADER, [[1, day, "ann", "one"], [long_id, day, "bo", "two"]])
    write_table(dumps / "b.csv", HEADER, [[1, day, "cy", "three"], [2, "soon", "cy", "four"]])
    tweet = {"id_str": long_id, "created_at": "Sun Mar 01 10:00:00 +0000 2020", "text": "two"}
    (dumps / "c.gz").write_bytes(gzip.compress(json.dumps(tweet).encode()))
    (dumps / "README").write_text("Collected in March.")
    (dumps / ".DS_Store").write_bytes(b"\0\0\0\1Bud1")
    build(folder, "posts")

    posts = pd.read_parquet(folder / "results/posts")
    assert sorted(posts["text"]) == ["one", "three", "two"]
    files = pd.read_csv(folder / "results/ingest/accounting.csv")
    assert (files[list(FATES)].sum(axis=1) == files["records"]).all()
    assert files[["kept", "duplicates", "rejected"]].sum().tolist() == [3, 1, 1]
    [reject] = rows(folder / "results/ingest/rejects.csv")
    assert (reject["file"], reject["line"]) == ("dumps/b.csv", "3")
    skipped = [row["file"] for row in rows(folder / "results/ingest/skipped.csv")]
    assert skipped == ["dumps/.DS_Store", "dumps/README"]


def test_a_fault_in_a_job_ends_with_its_remedy(tmp_path):
    write_table(tmp_path / "a.csv", HEADER, [[1, "01/02/2020", "ann", "one"]])
    configure(tmp_path, inputs=["a.csv"])
    output = chatterscope(tmp_path, "run", "config.yaml", fails=True)
    assert "dates: day-first" in output.splitlines()[-1] and len(output.splitlines()) < 6


def test_a_bad_config_stops_before_any_job(tmp_path):
    configure(tmp_path, inputs=["a.csv"], buckets="1 week")
    assert "Did you mean `bucket`" in chatterscope(tmp_path, "run", "config.yaml", fails=True)
    assert not (tmp_path / "results").exists()
