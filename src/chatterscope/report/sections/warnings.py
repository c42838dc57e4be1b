"""Early warning."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from chatterscope.report.blocks import COLOURS, Block, Chart, Quotes, Section, Series, Table
from chatterscope.tables.export import read_frame

GUIDE = (
    "A term alarms when it is suddenly far more common and keeps the watch terms' company, judged "
    "on earlier posts alone. An alarm is a reason to read the posts, not proof of an outbreak."
)
_SHOWN = {
    "bucket": "bucket",
    "term": "term",
    "level": "level",
    "score": "score",
    "posts": "posts",
    "with_watch": "with a watch term",
    "posts_before": "posts before",
    "nearest_watch_terms": "nearest watch terms",
}
_LISTED_ROWS = 500


def section(results: Path, min_accounts: int) -> Section:
    folder = results / "warnings"
    summary = json.loads((folder / "summary.json").read_bytes())
    terms = read_frame(folder / "terms.csv", ["bucket", "term", "nearest_watch_terms"])
    watch = read_frame(folder / "watch.csv", ["term"]).set_index("term")["posts"].to_dict()
    alarms = pd.DataFrame(summary["alarms"])
    blocks: list[Block] = [*summary["findings"][len(alarms) :]]
    blocks += [alarm_table(alarms)] if len(alarms) else []
    blocks += overview(alarms, read_frame(folder / "volume.csv", ["bucket"]), watch)
    blocks += [
        Quotes(f"Posts behind “{row['term']}”, {row['bucket']}", row["examples"])
        for row in summary["quoted"]
    ]
    blocks += [table for table, _ in term_tables(terms[terms["accounts"] >= min_accounts])]
    return Section("warnings", "Early warning", GUIDE, blocks, summary["findings"])


def alarm_table(alarms: pd.DataFrame) -> Table:
    rows = [
        [a.opened + " (provisional)" * a.provisional, a.names, a.last_bucket, a.peak_posts, a.terms]
        for a in alarms.sort_values("story", ascending=False).itertuples()
    ]
    header = ["opened", "story", "last at a level", "posts at its peak", "its terms"]
    return Table("Alarms, newest first", header, rows)


def overview(
    alarms: pd.DataFrame, volume: pd.DataFrame, watch: Mapping[str, float | None]
) -> Sequence[Block]:
    blocks: list[Block] = []
    share = (100 * volume["share"]).round(2).set_axis(volume["bucket"])
    signals = share[volume["signal"].to_numpy()]
    opened = alarms.groupby("opened")["names"].agg("; ".join) if len(alarms) else share[:0]
    series = [
        Series("watch terms", list(share.index), share.tolist()),
        Series(
            "alarm opens",
            list(opened.index),
            share[opened.index].tolist(),
            "points",
            opened.tolist(),
        ),
        Series(
            "unusual volume (EARS)",
            list(signals.index),
            [0] * len(signals),
            "points",
            colour=COLOURS[6],
        ),
    ]
    series[2].notes = [f"{bucket}: unusual volume" for bucket in signals.index]
    title, shown = "Posts that hold a watch term", [one for one in series if one.x]
    blocks.append(Chart("watch-volume", title, shown, y_label="% of posts", dates=True))
    if absent := [term for term, posts in watch.items() if posts == 0]:
        blocks.append(f"Watch terms that never occur: {', '.join(absent)}.")
    if wordless := [term for term, posts in watch.items() if pd.isna(posts)]:
        blocks.append(f"Watch terms that cannot be searched for: {', '.join(wordless)}.")
    return blocks


def term_tables(terms: pd.DataFrame) -> list[tuple[Table, pd.DataFrame]]:
    """The newest bucket's terms and the earlier ones with a level, each beside its rows."""
    if terms.empty:
        return []
    newest = terms["bucket"] == terms["bucket"].max()
    earlier = terms[~newest & (terms["level"] != "none")]
    earlier = earlier.sort_values(["bucket", "rank"], ascending=[False, True])
    unfinished = " (provisional: its posts are not all in)" * bool(terms["provisional"].any())
    parts = [
        (f"Rising in the newest bucket{unfinished}", terms[newest].head(25), False),
        ("Earlier terms with a level, or too early for one", earlier.head(_LISTED_ROWS), True),
    ]
    return [
        (Table(title, list(_SHOWN.values()), part[list(_SHOWN)].to_numpy().tolist(), folded), part)
        for title, part, folded in parts
        if len(part)
    ]
