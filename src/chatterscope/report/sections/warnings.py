"""Early warning."""

from pathlib import Path

import pandas as pd

from chatterscope.alarms.warning_files import EXAMPLE_COLUMNS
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
_QUOTED_ALARMS = 5
_LISTED_ROWS = 500


def section(results: Path, min_history: int, min_accounts: int) -> Section:
    folder = results / "warnings"
    terms = read_frame(folder / "terms.csv", ["term", "nearest_watch_terms", *EXAMPLE_COLUMNS])
    alarms = read_frame(folder / "alarms.csv", ["names", "terms"])
    volume = read_frame(folder / "volume.csv")
    watch = read_frame(folder / "watch.csv", ["term"]).set_index("term")["posts"].to_dict()
    terms = terms[terms["accounts"] >= min_accounts]
    leads = terms[terms["status"] == "new"].set_index("story")
    alarms = alarms[alarms["story"].isin(leads.index)][::-1]

    # Those that are still running first, and then the largest.
    running = alarms["last_bucket"] == volume["bucket"].max()
    pressing = alarms.assign(running=running).sort_values(
        ["running", "peak_posts"], ascending=False
    )
    findings = [
        f"Alarm{' (provisional)' * alarm.provisional}: {alarm.names}, from {alarm.opened}"
        f"{' and still running' * alarm.running}, with up to {alarm.peak_posts:,} posts a bucket."
        for alarm in pressing.itertuples()
    ]
    blocks = overview(alarms, volume, watch, min_history)
    for story in pressing["story"].head(_QUOTED_ALARMS):
        lead = leads.loc[story]
        title = f"Posts behind “{lead['term']}”, {lead['bucket']}"
        blocks.append(Quotes(title, [text for text in lead[EXAMPLE_COLUMNS] if text]))
    blocks += [table for table, _ in term_tables(terms)]
    return Section(
        "warnings", "Early warning", GUIDE, blocks, findings or [_calm(volume, min_history)]
    )


def overview(
    alarms: pd.DataFrame, volume: pd.DataFrame, watch: dict[str, int], min_history: int
) -> list[Block]:
    rows = [
        [a.opened + " (provisional)" * a.provisional, a.names, a.last_bucket, a.peak_posts, a.terms]
        for a in alarms.itertuples()
    ]
    header = ["opened", "story", "last heard", "posts at its peak", "its terms"]
    blocks: list[Block] = [
        Table("Alarms, newest first", header, rows) if rows else _calm(volume, min_history)
    ]

    share = (100 * volume["share"]).round(2).set_axis(volume["bucket"])
    signals = share[volume["signal"].to_numpy()]
    opened = alarms.groupby("opened")["names"].agg("; ".join)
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
    if absent := [term for term, posts in watch.items() if not posts]:
        blocks.append(f"Watch terms that never occur: {', '.join(absent)}.")
    return blocks


def term_tables(terms: pd.DataFrame) -> list[tuple[Table, pd.DataFrame]]:
    """The newest bucket's terms and the earlier ones with a level, each beside its rows."""
    if terms.empty:
        return []
    newest = terms["bucket"] == terms["bucket"].max()
    earlier = terms[~newest & (terms["level"] != "none")]
    earlier = earlier.sort_values(["bucket", "rank"], ascending=[False, True])
    unfinished = " (provisional: its days are not all in)" * bool(terms["provisional"].any())
    parts = [
        (f"Rising in the newest bucket{unfinished}", terms[newest].head(25), False),
        ("Earlier terms with a level", earlier.head(_LISTED_ROWS), True),
    ]
    return [
        (Table(title, list(_SHOWN.values()), part[list(_SHOWN)].to_numpy().tolist(), folded), part)
        for title, part, folded in parts
        if len(part)
    ]


def _calm(volume: pd.DataFrame, min_history: int) -> str:
    if len(volume) <= min_history:
        return (
            f"No alarm is possible yet: it takes {min_history + 1} buckets, and the posts fill "
            f"{len(volume)}. Add earlier posts, or choose a shorter bucket."
        )
    return f"No alarm in {len(volume):,} buckets."
