"""The files in `warnings/`."""

from pathlib import Path

from chatterscope.alarms.outlook import ALARMS, EXAMPLES, TERMS, VOLUME, Outlook
from chatterscope.tables.export import write_rows

EXAMPLE_COLUMNS = [f"example_{number}" for number in range(1, EXAMPLES + 1)]


def write_outlook(folder: Path, outlook: Outlook, examples: list[list[str]]) -> None:
    """`examples` holds the texts for each of the outlook's terms."""
    rows = (
        [*(row[name] for name in TERMS), *texts, *[""] * (EXAMPLES - len(texts))]
        for row, texts in zip(outlook.terms, examples, strict=True)
    )
    write_rows(folder / "terms.csv", TERMS + EXAMPLE_COLUMNS, rows)
    for name, columns, table in (
        ("alarms", ALARMS, outlook.alarms),
        ("volume", VOLUME, outlook.volume),
    ):
        write_rows(folder / f"{name}.csv", columns, ([row[c] for c in columns] for row in table))
    write_rows(folder / "watch.csv", ["term", "posts"], outlook.watch_posts.items())
