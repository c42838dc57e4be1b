"""Read labels and training texts, and write the sheet of posts to label next."""

import json
import re
import unicodedata
from collections.abc import Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np
import pandas as pd

from chatterscope.errors import UserError
from chatterscope.posts.store import PLATFORM_ID_LENGTH
from chatterscope.tables.export import unescaped, write_frame
from chatterscope.tables.reader import read_table

LABEL = ["label", "class", "category", "relevance", "labels"]
ID = ["id", "id_str", "tweet_id", "post_id", "status_id"]
# A spreadsheet rewrites these: long or zero-led numbers, and whatever resembles a date or 1e5.
_FRAGILE = re.compile(r"\d{12,}|0\d+|[\d.,]*\d[eE][-+]?\d+|\d+[-/:.,][-/:.,\d]*")
_GUARD = "id:"
_ZONE_SHIFTS = range(-26 * 3600, 26 * 3600 + 1, 900)


def normal_label(label: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split()).strip(".\0")


def read_labels(paths: Sequence[str | Path], key_times: Path | None = None) -> pd.DataFrame:
    """`id, post, label, source` of every labelled row, in order, and any known `second`."""
    parts = [pd.DataFrame(columns=["id", "post", "label", "source"], dtype="str")]
    for path in paths:
        table = read_table(Path(path), {"id": ID, "label": LABEL}, {"post": ["post_key"]})
        rows = table.to_pandas().dropna(subset="label")
        ids = bare_ids(rows["id"].fillna("").map(unescaped).astype("str"))
        broken = ids.str.fullmatch(r"|\d([.,]\d+)?[eE]\+\d+") & rows["post"].isna()
        if broken.any():
            raise UserError(
                f"{path}, line {rows['line'][broken].iloc[0]}: the id {ids[broken].iloc[0]!r} is "
                "missing or was rounded by a spreadsheet. Import the ids as text, or label in "
                "to_label.csv, whose ids are safe."
            )
        source = f"{path}, line " + rows["line"].astype("str")
        parts.append(rows.assign(id=ids, label=rows["label"].map(normal_label), source=source))
    labels = pd.concat(parts, ignore_index=True)[["id", "post", "label", "source"]]
    times = json.loads(key_times.read_bytes()) if key_times and key_times.exists() else {}
    return labels.assign(second=labels["post"].map(times).astype(float))


def bare_ids(ids: pd.Series) -> pd.Series:
    """Ids without what guards them against a spreadsheet, or what one adds."""
    return ids.str.replace(rf"^{_GUARD}|^['’](?=\d+$)|\.0$", "", regex=True)


def read_training(path: str | Path) -> pd.DataFrame:
    """`text, label` from another event."""
    texts = ["text", "full_text", "tweet_text", "tweet", "content", "body", "message"]
    rows = read_table(Path(path), {"text": texts, "label": LABEL}).to_pandas().dropna()
    return rows.assign(label=rows["label"].map(normal_label))[["text", "label"]]


def post_keys(posts: pd.DataFrame, shift: int = 0) -> list[str]:
    """Tells apart posts whose files both numbered their rows from 1."""
    seconds = posts["time"].to_numpy("datetime64[s]").astype(np.int64) + shift
    identities = (f"{second} {text}" for second, text in zip(seconds, posts["text"], strict=True))
    return ["k" + blake2b(text.encode(), digest_size=5).hexdigest() for text in identities]


def match_labels(labels: pd.DataFrame, posts: pd.DataFrame) -> tuple[pd.Series, int]:
    """The label of each of `posts` that has one (later rows win), and how many fit no post.

    `posts` must hold every post of the study with one of the labels' ids, or a label could pass to
    another post when the period changes.
    """
    known = pd.DataFrame({"id": posts["id"], "key": post_keys(posts), "index": posts.index})
    known["posted"] = posts["time"].to_numpy("datetime64[s]").astype(np.int64)
    pairs = labels.reset_index(names="order").merge(known, on="id")
    shared = pairs.duplicated("order", keep=False)
    unclear = pairs[shared & pairs["post"].isna()]
    if len(unclear):
        raise UserError(
            f"{unclear['source'].iloc[0]}: the id {unclear['id'].iloc[0]} fits two posts or more, "
            "as when two dumps both number their rows from 1. Label in to_label.csv, whose "
            "`post_key` tells them apart, or give the dumps distinct ids."
        )
    id_suffices = ~shared & (pairs["post"].isna() | (pairs["id"].str.len() >= PLATFORM_ID_LENGTH))
    fits = id_suffices | (pairs["post"] == pairs["key"]) | (pairs["second"] == pairs["posted"])
    unplaced = ~fits.groupby(pairs["order"]).transform("any").astype(bool)
    if unplaced.any():  # the study's zone may have moved a date without a clock
        moved = posts.loc[pairs["index"][unplaced]]
        for shift in _ZONE_SHIFTS:
            fits[unplaced] |= pairs["post"][unplaced] == post_keys(moved, shift)
    pairs = pairs[fits].sort_values("order")
    found = pairs.drop_duplicates("index", keep="last").set_index("index")["label"]
    return found, len(labels) - pairs["order"].nunique()


def write_sheet(path: Path, posts: pd.DataFrame) -> None:
    """One line a post, each ending in the empty label: `typed.py` relies on that."""
    sheet = pd.DataFrame(
        {
            "post_key": post_keys(posts),
            "id": [_GUARD * bool(_FRAGILE.fullmatch(id)) + id for id in posts["id"]],
            "text": [" ".join(text.split()) for text in posts["text"]],
            "label": "",
        }
    )
    write_frame(path, sheet, encoding="utf-8-sig")  # without the mark, Excel misreads UTF-8
