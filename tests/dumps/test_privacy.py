"""Handles leave no remains, closed posts are never kept, and deletions are handed over."""

import json

import pyarrow as pa
import pytest
from helpers import KEY, read

from chatterscope.dumps.accounts import mask_mentions
from chatterscope.dumps.clean import Cleaning
from chatterscope.dumps.discover import Source
from chatterscope.dumps.raw import DELETIONS
from chatterscope.dumps.read import Tally, read_dump

ISO, SECONDS = "2020-03-14T09:30:00.000Z", 1584178200
TWEET = {"id_str": "1", "created_at": ISO, "text": "fever", "user": {"id_str": "7"}}
V2 = {"id": "1", "created_at": ISO, "text": "fever", "author_id": "7"}
STATUS = {
    "id": "55",
    "uri": "https://far.example/notes/a",
    "created_at": ISO,
    "content": "<p>fever</p>",
    "account": {"acct": "ann"},
}
COMMENT = {"id": "a", "created_utc": SECONDS, "body": "fever", "author": "ann"}
EVENT = {"did": "did:plc:7", "time_us": SECONDS * 10**6}
COMMIT = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "a"}


def skeet(text="fever", **fields):
    return EVENT | {"commit": COMMIT | {"record": {"text": text, "createdAt": ISO, **fields}}}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def stored(tmp_path, record):
    [post], _ = read(tmp_path / "a", lines(record))
    return post["text"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "@ann: hi @Bo_1. See @cy's, @di- and @ed...ok",
            "@user: hi @user. See @user's, @user- and @user...ok",
        ),
        ("ask @dr.jane-doe.co.uk now", "ask @user now"),
        ("@jane.doe, @Jane-Doe and @jo.sé@toot.example.", "@user, @user and @user."),
        ("to josé.garcía@correo.es, o'brien@bücher.de", "to (e-mail), (e-mail)"),
        ("иван@почта.рф", "(e-mail)"),
        ("連絡はann@example.jpまで", "連絡は(e-mail)まで"),
        ("jane [at] uni [dot] edu or jane.doe at gmail dot com", "(e-mail) or (e-mail)"),
        ("janedoe.bsky.social, u/Jane_Doe84 and /u/jane-doe", "@user, @user and @user"),
        (
            "see https://bsky.app/profile/jane.bsky.social/post/1",
            "see https://bsky.app/profile/user/post/1",
        ),
        (
            "at this point in time @cnn.Story @bo--now @5.30pm",
            "at this point in time @user.Story @user--now @user.30pm",
        ),
        ("@dr.Jane.com @jo.Doe@toot.example", "@user @user"),
        (
            "look at cdc.gov, the menu/price, at the dot com boom",
            "look at cdc.gov, the menu/price, at the dot com boom",
        ),
    ],
)
def test_stored_text(tmp_path, text, expected):
    assert stored(tmp_path, {"date": ISO, "text": text}) == expected


def test_a_tweets_own_mentions_say_where_a_handle_ends(tmp_path):
    text = "@Ann.See the @cdc-led study by @dr.jane.co.uk"
    mentions = [{"screen_name": name, "username": name} for name in ("ann", "CDC", "dr")]
    entities = {"user_mentions": mentions, "mentions": mentions}
    for record in (TWEET, V2):
        found = stored(tmp_path, record | {"text": text, "entities": entities})
        assert found == "@user.See the @user-led study by @user"


@pytest.mark.parametrize(
    ("text", "span", "expected"),
    [
        ("été Jane Doe est là", (6, 14), "été @user est là"),
        ("é @jo.example.Next", (3, 14), "é @user.Next"),
        ("ééé @jo.example hi", (4, 15), "ééé @user hi"),  # counted in characters by mistake
        ("@jo.example hi", (5, 500), "@user hi"),
    ],
)
def test_bluesky_facets(tmp_path, text, span, expected):
    facet = {"index": {"byteStart": span[0], "byteEnd": span[1]}, "features": [{"did": "did:x:8"}]}
    assert stored(tmp_path, skeet(text, facets=[facet])) == expected


def test_mastodon_mention_links(tmp_path):
    content = (
        '<p>@<a class="u-url mention" href="https://x.example/j">Jane <b>Doe</b></a> has '
        '<a class="mention hashtag" href="https://x.example/t">#<span>flu</span></a></p>'
    )
    assert stored(tmp_path, STATUS | {"content": content}) == "@user has #flu"


@pytest.mark.parametrize(
    "closed",
    [
        STATUS | {"visibility": "private"},
        STATUS | {"visibility": "direct"},
        STATUS | {"visibility": "public", "reblog": STATUS | {"visibility": "private"}},
        {"event": "update", "payload": json.dumps(STATUS | {"visibility": "direct"})},
        TWEET | {"user": {"id_str": "7", "protected": True}},
        TWEET | {"retweeted_status": TWEET | {"user": {"protected": True}}},
        V2 | {"author": {"protected": True}},
        {"data": [V2], "includes": {"users": [{"id": "7", "protected": True}]}},
        {"id": 1, "date": ISO, "rawContent": "fever", "user": {"protected": True}},
        {"date": ISO, "text": "fever", "visibility": "Direct"},
        {"date": ISO, "text": "fever", "author.protected": True},
    ],
)
@pytest.mark.parametrize("keep_reposts", [False, True])
def test_closed_posts_are_filtered(tmp_path, closed, keep_reposts):
    posts, tally = read(tmp_path / "a", lines(closed, closed), keep_reposts=keep_reposts)
    assert (posts, tally.counts["filtered"], tally.counts["reposts"]) == ([], 2, 0)
    assert "not public" in tally.notes()[0]


def test_unlisted_posts_are_public(tmp_path):
    assert stored(tmp_path, STATUS | {"visibility": "unlisted"}) == "fever"


def read_with_deletions(tmp_path, *records):
    (tmp_path / "a").write_text(lines(*records))
    tally, tables = Tally(), []
    source = Source(str(tmp_path / "a"))
    batches = list(read_dump(source, Cleaning(KEY), tally, on_deletions=tables.append))
    assert all(len(table) and table.schema == DELETIONS for table in tables)
    posts, deletions = ([row for t in ts for row in t.to_pylist()] for ts in (batches, tables))
    return posts, deletions, tally


MS = {"timestamp_ms": str(SECONDS * 1000)}
GNIP = {"verb": "delete", "object": {"id": "tag:search.twitter.com,2005:1"}, "timestampMs": ISO}
FRAME = {"did": "did:plc:7", "time": ISO, "seq": 1}


@pytest.mark.parametrize(
    ("post", "notice", "time"),
    [
        (TWEET, {"delete": {"status": {"id": 1, "id_str": "1", "user_id": 7}} | MS}, SECONDS),
        (TWEET, {"delete": {"status": {"id": 1}}}, 0),
        (TWEET, GNIP | {"actor": {"id": "id:twitter.com:7"}}, SECONDS),
        (
            V2,
            {"data": {"delete": {"tweet": {"id": "1", "author_id": "7"}, "event_at": ISO}}},
            SECONDS,
        ),
        (skeet(), EVENT | {"commit": COMMIT | {"operation": "delete"}}, SECONDS),
        (
            {"payload": FRAME | skeet()["commit"]},
            {"payload": FRAME | COMMIT | {"operation": "delete"}},
            SECONDS,
        ),
        (
            {"event": "update", "payload": json.dumps(STATUS)},
            {"event": "delete", "payload": "55"},
            0,
        ),
        (TWEET, {"tweet": TWEET | {"deleted_at": ISO}}, SECONDS),
    ],
)
def test_deleted_posts(tmp_path, post, notice, time):
    [kept], deletions, tally = read_with_deletions(tmp_path, post, notice, notice)
    assert tally.counts["notices"] == len(deletions) == 2
    for deletion in deletions:
        assert (deletion["id"], deletion["time"], deletion["restored"]) == (kept["id"], time, False)
        assert deletion["author"] in (None, kept["author"])


def account(**state):
    return EVENT | {"kind": "account", "account": state}


@pytest.mark.parametrize(
    ("post", "notice", "restored"),
    [
        (skeet(), account(active=False, status="takendown"), False),
        (skeet(), account(active=False), False),
        (skeet(), account(active=True), True),
        (skeet(), {"payload": FRAME | {"account": {"active": False, "status": "deleted"}}}, False),
        (TWEET, {"user_protect": {"id": 7} | MS}, False),
        (TWEET, {"user_undelete": {"id": 7} | MS}, True),
        (TWEET, GNIP | {"verb": "user_suspend", "object": {"id": "tag:x,2012:user/7"}}, False),
        (V2, {"data": {"user_unsuspend": {"user": {"id": "7"}, "event_at": ISO}}}, True),
    ],
)
def test_accounts_that_go_and_come_back(tmp_path, post, notice, restored):
    [kept], deletions, _ = read_with_deletions(tmp_path, post, notice)
    expected = {"id": None, "author": kept["author"], "time": SECONDS, "restored": restored}
    assert deletions == [expected]


@pytest.mark.parametrize(
    "notice",
    [
        {"delete": {"favorite": {"tweet_id": 1, "user_id": 7}}},
        {"delete": {"status": {"user_id": 7}}},
        {"limit": {"track": 5}},
        GNIP | {"verb": "favorite_delete"},
        account(active=False, status="throttled"),
        EVENT | {"commit": COMMIT | {"operation": "delete", "collection": "app.bsky.feed.like"}},
        {"event": "announcement.delete", "payload": "55"},
    ],
)
def test_other_notices_delete_nothing(tmp_path, notice):
    _, deletions, tally = read_with_deletions(tmp_path, notice)
    assert (deletions, tally.counts["notices"]) == ([], 1)


def test_a_mastodon_delete_of_a_status_from_another_file(tmp_path):
    _, [deletion], _ = read_with_deletions(tmp_path, {"event": "delete", "payload": "55"})
    assert deletion["id"] == "/statuses/55"


def test_a_small_file_is_masked_as_a_large_one_is():
    texts = ["@josé_٣ hi", "@e\u0301a.b, @名前 😷 @५", "a@b.de @ann"]
    (few, _), (many, _) = (mask_mentions(pa.array(texts * times)) for times in (1, 5000))
    assert few == many[:3]
