"""Each platform's records, with the traps that they hold."""

import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile
from datetime import UTC, datetime

import pytest
from helpers import read

from chatterscope.tables.streams import MAX_RECORD_BYTES, zstd

ISO, WHEN = "2020-03-14T09:30:00.000Z", datetime(2020, 3, 14, 9, 30, tzinfo=UTC)
V2 = {"id": "1", "created_at": ISO, "text": "fever", "author_id": "7"}
SKEET = {"text": "fever", "createdAt": ISO}
BOX = {"bounding_box": {"coordinates": [[[28, 40], [28, 42], [30, 42], [30, 40]]]}}


def tweet(number=1, **fields):
    user = {"id_str": "7", "screen_name": "ann"}
    usual = {"created_at": "Sat Mar 14 09:30:00 +0000 2020", "text": "fever", "user": user}
    return usual | {"id_str": str(number)} | fields


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def event(record):
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "a"}
    return {
        "did": "did:plc:7",
        "time_us": 1584178200 * 10**6,
        "commit": commit | {"record": record},
    }


RECORDS = {
    "v1.1": tweet(),
    "v2 page": {"data": [V2], "includes": {"tweets": [V2 | {"id": "2"}]}},
    "v2 stream": {"data": V2},
    "v2 flat": V2,
    "gnip": {
        "id": "tag:search.twitter.com,2005:1",
        "verb": "post",
        "postedTime": ISO,
        "body": "fever",
        "actor": {"id": "id:twitter.com:7"},
    },
    "snscrape": {"id": 1, "date": ISO, "rawContent": "fever", "user": {"id": 7, "username": "a"}},
    "jetstream": event(SKEET),
    "post view": {"uri": "at://did:plc:7/p/a", "author": {"did": "did:plc:7"}, "record": SKEET},
    "mastodon": {
        "uri": "https://example.org/1",
        "created_at": ISO,
        "content": "<p>fever</p>",
        "account": {"acct": "ann"},
    },
    "reddit": {"id": "a", "created_utc": 1584178200.0, "body": "fever", "author": "ann"},
}


@pytest.mark.parametrize("array", [False, True])
@pytest.mark.parametrize("name", RECORDS)
def test_formats_are_told_by_content(tmp_path, name, array):
    record = RECORDS[name] | {"never_seen_before": {"x": [1]}}
    [post], _ = read(tmp_path / "a", json.dumps([record], indent=2) if array else lines(record))
    assert (post["text"].strip(), post["time"]) == ("fever", WHEN)
    assert post["author"].startswith("u")


def test_an_archive_is_one_persons(tmp_path):
    records = [{"tweet": tweet(number, user=None)} for number in (1, 2)]
    posts, _ = read(tmp_path / "tweets.js", "window.YTD.tweets.part0 = " + json.dumps(records))
    assert posts[0]["author"] == posts[1]["author"] is not None


def zipped(content):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.json", content)
    return file.getvalue()


def tarred(content):
    with tarfile.open(fileobj=(file := io.BytesIO()), mode="w") as archive:
        entry, content = tarfile.TarInfo("00/01.json.bz2"), bz2.compress(content)
        entry.size = len(content)
        archive.addfile(entry, io.BytesIO(content))
    return file.getvalue()


def long_window(content):
    stream = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return stream.compress(content) + stream.flush()


@pytest.mark.parametrize(
    "pack", [gzip.compress, bz2.compress, lzma.compress, long_window, zipped, tarred]
)
def test_packings(tmp_path, pack):
    posts, tally = read(tmp_path / "a", pack(lines(tweet(1), {"delete": {"a": 1}}, tweet(2))))
    assert (len(posts), tally.counts["notices"]) == (2, 1)


@pytest.mark.parametrize("kind", ["gz", "zst"])
def test_a_cut_file_gives_every_whole_line(tmp_path, kind):
    content, file = lines(*map(tweet, range(900))), io.BytesIO()
    with (gzip.open if kind == "gz" else zstd.open)(file, "wb") as packed:
        packed.write(content[:-20])
        packed.flush()
        cut = file.getvalue()
    posts, tally = read(tmp_path / "a", cut)
    assert len(posts) == 899
    assert tally.notes() == ["the file is cut short or damaged"]


def test_long_posts_and_reposts_give_their_full_text(tmp_path):
    long = tweet(text="a fe…", extended_tweet={"full_text": "a fever"})
    content = lines(long, tweet(2, text="RT @ann: a…", retweeted_status=long))
    assert [p["text"] for p in read(tmp_path / "a", content, keep_reposts=True)[0]] == [
        "a fever"
    ] * 2
    assert read(tmp_path / "a")[1].counts["reposts"] == 1


@pytest.mark.parametrize(
    ("fields", "point"),
    [
        ({"geo": {"coordinates": [41.0, 29.0]}}, (41, 29)),
        ({"coordinates": {"coordinates": [29.0, 41.0]}}, (41, 29)),
        ({"coordinates": {"coordinates": [0, 0]}}, (None, None)),
        ({}, (None, None)),
    ],
)
def test_points_and_boxes(tmp_path, fields, point):
    [post], _ = read(tmp_path / "a", lines(tweet(place=BOX, **fields)))
    assert ((post["lat"], post["lon"]), post["box"]) == (point, [28, 40, 30, 42])


def test_a_lone_surrogate_loses_no_post(tmp_path):
    content = lines(tweet(1), tweet(2, text="ill \ud83d"), tweet(3, source="\ud83d"))
    assert len(read(tmp_path / "a", content)[0]) == 3


def test_a_wrong_clock_yields_to_the_servers(tmp_path):
    [post], _ = read(tmp_path / "a", lines(event(SKEET | {"createdAt": "2099-01-01T00:00:00Z"})))
    assert post["time"] == WHEN


def test_bad_records_are_set_aside_with_their_line(tmp_path):
    bad = [b'{"id": \n', b'{"a":' * 5000 + b"1" + b"}" * 5000 + b"\n"]
    bad.append(lines(tweet(text="x" * 2 * MAX_RECORD_BYTES)))
    posts, tally = read(
        tmp_path / "a", b"".join([lines(*map(tweet, range(4))), *bad, lines(tweet())])
    )
    assert len(posts) == 5
    reasons = {line: reason for _, line, reason in tally.rejects}
    assert "JSON" in reasons[5] and "nested" in reasons[6] and "limit" in reasons[7]


def test_accounts_become_pseudonyms_after_lists_and_news_are_applied(tmp_path):
    outlet = {"id_str": "8", "screen_name": "CityNews"}
    spam = {"id_str": "9", "screen_name": "spam"}
    content = lines(tweet(1), tweet(2, user=outlet, text="@Ann is ill"), tweet(3, user=spam))
    (ann, news), tally = read(tmp_path / "a", content, exclude=["@SPAM"])
    assert (news["text"], news["ties"]) == ("@user is ill", [ann["handle"]])
    assert (ann["news"], news["news"], tally.counts["filtered"]) == (False, True, 1)


def test_languages_by_label_or_else_by_detector(tmp_path):
    english = "I have had a high fever since yesterday and cannot go to work"
    turkish = "Dünden beri yüksek ateşim var ve bugün işe gidemiyorum"
    content = lines(
        tweet(1, text=english), tweet(2, text=turkish), tweet(3, text=english, lang="tr")
    )
    assert [post["id"] for post in read(tmp_path / "a", content, languages=["tr"])[0]] == ["2", "3"]


@pytest.mark.parametrize("text", ["ok", "jaja sí", "😷 @ann http://t.co/x #grippe", ""])
def test_a_post_too_short_to_tell_is_kept(tmp_path, text):
    [post], _ = read(tmp_path / "a", lines(tweet(text=text)), languages=["tr"])
    assert post["lang"] is None
