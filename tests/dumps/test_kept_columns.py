"""Columns that the user asks for travel with their posts."""

import json

import pytest
from helpers import read

ISO = "2020-03-14T09:30:00.000Z"
USER = {"id": "7", "location": "Leeds"}
TWEET = {"id": "1", "created_at": ISO, "text": "fever", "like_count": 3}
V2 = TWEET | {"author_id": "7"}


@pytest.mark.parametrize(
    "content",
    [
        f"date,text,User Location,likeCount\nnever,x,York,1\n\n{ISO},fever,Leeds,3\n",
        json.dumps({"date": ISO, "text": "fever", "user": USER, "like_count": 3}),
        json.dumps(TWEET | {"user": USER}),
        json.dumps({"tweet": TWEET | {"user": USER}}),
        json.dumps({"statuses": [TWEET | {"user": USER}]}),
        json.dumps({"tweets": [TWEET | {"user": USER}]}, indent=1),
    ],
)
def test_named_columns_come_last(tmp_path, content):
    [post], _ = read(tmp_path / "a", content, keep_columns=["user.location", "Like Count", "none"])
    assert list(post.items())[-3:] == [
        ("extra:user.location", "Leeds"),
        ("extra:Like Count", "3"),
        ("extra:none", None),
    ]


def test_each_post_of_a_page_has_its_own_values(tmp_path):
    page = {"data": [V2, V2 | {"author_id": "8", "like_count": 0}], "includes": {"users": [USER]}}
    content = f"{json.dumps(page)}\n" * 2
    posts, _ = read(tmp_path / "a", content, keep_columns=["author.location", "like_count"])
    found = [(post["extra:author.location"], post["extra:like_count"]) for post in posts]
    assert found == [("Leeds", "3"), (None, "0")] * 2
