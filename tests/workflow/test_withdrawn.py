"""Posts that were never public, or are no longer, are in no result."""

import json

import pandas as pd
from helpers import build, configure, contents

from chatterscope.dumps.accounting import FATES

WHEN = "2020-03-14T09:30:00.000Z"


def tweet(number, text):
    user = {"id_str": "7", "screen_name": "ann"}
    return {"id_str": str(number), "created_at": WHEN, "text": text, "user": user}


def event(did, second, **body):
    return {"did": did, "time_us": (1584178200 + second) * 10**6, **body}


def skeet(did, rkey, text=None):
    commit = {"operation": "create" if text else "delete", "collection": "app.bsky.feed.post"}
    record = {"record": {"text": text, "createdAt": WHEN}} if text else {}
    return event(did, 0, kind="commit", commit=commit | {"rkey": rkey} | record)


def account(did, second, active):
    state = {"did": did, "active": active} | ({} if active else {"status": "deactivated"})
    return event(did, second, kind="account", account=state)


def toot(number, text, visibility="public"):
    status = {"id": str(number), "uri": f"https://example.org/users/cy/statuses/{number}"}
    return status | {
        "created_at": WHEN,
        "content": text,
        "account": {"acct": "cy"},
        "visibility": visibility,
    }


def comment(id, body):
    return {"id": id, "created_utc": 1584178200, "body": body}


FIRST = {
    "twitter": [tweet(1, "secret one"), tweet(2, "kept tweet")],
    "bluesky": [
        *(skeet("did:plc:a", "x", "secret two"), skeet("did:plc:a", "y", "kept skeet")),
        *(skeet("did:plc:b", "x", "secret three"), skeet("did:plc:c", "x", "kept after all")),
    ],
    "mastodon": [toot(1, "secret", "private"), toot(2, "secret", "direct"), toot(3, "secret four")],
    "reddit": [comment("a", "secret five"), comment("b", "kept comment")],
}
LATER = {
    "twitter": [{"delete": {"status": {"id_str": "1", "user_id_str": "7"}}}],
    "bluesky": [
        *(skeet("did:plc:a", "x"), account("did:plc:b", 5, False)),
        *(account("did:plc:c", 5, False), account("did:plc:c", 9, True)),
    ],
    "mastodon": [{"event": "delete", "payload": "3"}],
    "reddit": [comment("a", "[removed]")],
}


def test_notices_in_a_later_dump_reach_the_earlier_ones(tmp_path):
    (tmp_path / "dumps").mkdir()
    (tmp_path / "dumps/rows.csv").write_text(f"id,date,user,text\n1,{WHEN},bo,kept row\n")
    configure(tmp_path, inputs=["dumps"], watch=["kept"])
    for prefix, dumps in (("first", FIRST), ("later", LATER)):
        for name, records in dumps.items():
            (tmp_path / f"dumps/{prefix}-{name}.jsonl").write_text(
                "\n".join(map(json.dumps, records)) + "\n"
            )
        build(tmp_path, "warnings")
    texts = pd.read_parquet(tmp_path / "results/posts")["text"]
    assert sorted(filter(None, texts)) == [
        f"kept {word}" for word in ("after all", "comment", "row", "skeet", "tweet")
    ]
    holding = [
        name for name, content in contents(tmp_path / "results").items() if b"secret" in content
    ]
    assert all(name.startswith("work/dumps/") for name in holding)
    files = pd.read_csv(tmp_path / "results/ingest/accounting.csv")
    assert (files[list(FATES)].sum(axis=1) == files["records"]).all()
    assert files["filtered"].sum() == 7
