import json

import pandas as pd

from chatterscope.pipeline.job import Job, run
from chatterscope.posts.store import pick_posts, scan_posts
from chatterscope.relevance.explore import COLUMNS, explore, sample
from chatterscope.report.wordplots import save_exploration
from chatterscope.tables.export import write_frame


def main(job: Job) -> None:
    settings, folder = job.settings | job.settings["topic"], job.folder("exploration")
    relevant = json.loads(job.input("summary").read_bytes())["relevant_labels"]
    labels = sample(pd.read_parquet(job.input("predictions")), settings["seed"])
    scanned = scan_posts(job.inputs("posts"), COLUMNS, settings["start"], settings["end"])
    posts = pick_posts(scanned, COLUMNS, labels.index.to_numpy())
    counts, trees, themes = explore(posts, labels.to_numpy(object), relevant, settings)
    write_frame(folder / "terms.csv", counts.add_prefix("posts: ").reset_index())
    write_frame(folder / "themes.csv", themes)
    save_exploration(folder, counts, trees, relevant)


run(main)
