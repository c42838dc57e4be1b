"""A study's days: their zone, when collection stopped, and a past that stays as it was."""

import json
from datetime import date, timedelta

import pandas as pd
from helpers import (
    POST_HEADER,
    build,
    chatter,
    chatterscope,
    configure,
    report_text,
    rows,
    write_table,
)

DAILY = {"inputs": ["dumps"], "bucket": "1 day", "watch": ["w1"]}


def volume(folder, *columns):
    build(folder, "warnings")
    return [tuple(row[c] for c in columns) for row in rows(folder / "results/warnings/volume.csv")]


def test_a_large_day_changes_no_earlier_one_and_half_a_day_is_provisional(tmp_path):
    posts = [post for day in range(10) for post in chatter(f"2020-03-1{day}", 8, first_id=10 * day)]
    write_table(tmp_path / "dumps/a.csv", POST_HEADER, posts)
    configure(tmp_path, **DAILY)
    before = volume(tmp_path, "bucket", "posts", "watch_posts")
    write_table(
        tmp_path / "dumps/b.csv", POST_HEADER, chatter("2020-03-20", 1000, first_id=900)[:500]
    )
    after = volume(tmp_path, "bucket", "posts", "watch_posts", "provisional")
    assert len(before) == 10 and [row[:3] for row in after[:10]] == before
    assert [row[3] for row in after] == ["False"] * 10 + ["True"]
    configure(tmp_path, **DAILY, collected_until="2020-03-21 06:00")
    assert volume(tmp_path, "provisional")[-1] == ("False",)


def test_an_alarm_is_not_running_long_after_the_last_post(tmp_path):
    posts = [
        post for day in range(10) for post in chatter(f"2020-03-1{day}", 40, first_id=50 * day)
    ]
    posts += [
        [900 + n, "2020-03-19 12:00", f"u{n}", f"zorp fever cough w{n}", 0.5, 0.5]
        for n in range(30)
    ]
    write_table(tmp_path / "dumps/a.csv", POST_HEADER, posts)
    for until, is_running in (("2020-03-20 06:00", True), ("2020-04-20", False)):
        configure(tmp_path, **DAILY | {"watch": ["fever", "cough"], "collected_until": until})
        said = chatterscope(tmp_path, "run", "config.yaml", "warnings", "-q")
        assert "Alarm: zorp" in said and ("still running" in said) == is_running


def test_dates_without_posts_and_a_misspelt_column_are_named(tmp_path):
    write_table(tmp_path / "dumps/a.csv", POST_HEADER, chatter("2020-03-10", 9))
    configure(tmp_path, **DAILY, corpus={"start": "2021-01-01"}, keep_columns=["sectoin"])
    said = chatterscope(tmp_path, "run", "config.yaml", "warnings", fails=True)
    assert "no post falls within" in said.splitlines()[-1]
    assert (
        "no post has a value for sectoin"
        in chatterscope(tmp_path, "run", "config.yaml", "posts") + said
    )


def test_days_dates_and_hours_follow_the_studys_zone(tmp_path):
    stamps = ["2012-10-29T03:00:00Z", "2012-10-30T01:00:00Z", "2012-10-30T05:00:00Z", "2012-10-31"]
    write_table(
        tmp_path / "dumps/a.csv",
        ["date", "text", "Section"],
        [[s, f"w1 w{s[8:13]}", "Metro"] for s in stamps],
    )
    zoned = DAILY | {"timezone": "America/New_York", "keep_columns": ["section"]}
    configure(tmp_path, **zoned | {"bucket": "6 hours", "corpus": {"start": "2012-10-29"}})
    build(tmp_path)
    assert volume(tmp_path, "bucket") == [
        ("2012-10-29T18",),
        ("2012-10-30T00",),
        ("2012-10-31T00",),
    ]
    daily = pd.read_csv(tmp_path / "results/ingest/daily.csv")
    assert daily.to_numpy().tolist() == [
        [f"2012-10-{day}", 1, int(day > 28)] for day in range(28, 32)
    ]
    assert pd.read_parquet(tmp_path / "results/posts")["section"].tolist() == ["Metro"] * 4
    assert "4 posts were kept" in report_text(tmp_path)
    assert "rest on the corpus: 3 of those posts" in report_text(tmp_path)


def test_a_thousand_thin_days_share_their_vectors(tmp_path):
    days = [str(date(2020, 1, 1) + timedelta(number)) for number in range(1000)]
    posts = [
        [day, " ".join(f"w{(7 * n + k) * (k + 1) % 900}" for k in range(30))]
        for n, day in enumerate(days)
    ]
    write_table(tmp_path / "dumps/a.csv", ["date", "text"], posts)
    configure(tmp_path, **DAILY, embeddings={"dimensions": 10})
    build(tmp_path, "embeddings")
    assert len(list(tmp_path.glob("results/embeddings/*.bin"))) == 250
    assert (
        "every 4 of them"
        in json.loads((tmp_path / "results/work/ppmi/summary.json").read_text())["note"]
    )
