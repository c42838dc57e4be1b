import json
from pathlib import Path

from chatterscope.pipeline.job import Job, log, run
from chatterscope.posts.store import scan_posts
from chatterscope.relevance.candidates import COLUMNS, find_candidates
from chatterscope.relevance.keywords import patterns
from chatterscope.relevance.labels import read_labels, read_training, write_sheet
from chatterscope.relevance.lexicons import read_lexicon
from chatterscope.relevance.topic import filter_topic
from chatterscope.relevance.typed import keep_typed_labels
from chatterscope.tables.export import write_frame
from chatterscope.tables.names import file_names


def main(job: Job) -> None:
    settings = job.settings | job.settings["topic"]
    labels = read_labels(settings["labels"])
    training = [read_training(path) for path in settings["training"]]
    names = file_names([Path(path).stem for path in settings["lexicons"]])
    lexicons = {names[Path(path).stem]: read_lexicon(path) for path in settings["lexicons"]}
    posts, tokens = find_candidates(
        scan_posts(job.inputs("posts"), COLUMNS, settings["start"], settings["end"]),
        patterns(settings["keywords"], settings["segment"]),
        labels["id"].tolist(),
        settings["keep_news"],
    )
    filtered = filter_topic(posts, tokens, labels, training, lexicons, settings)

    filtered.predictions.to_parquet(job.output("predictions"), index=False)
    for name, table in filtered.tables.items():
        write_frame(job.output(name), table)
    job.output("summary").write_text(json.dumps(filtered.summary, indent=1))
    keep_typed_labels(Path(settings["results"]), settings["name"])  # typed while this job ran
    write_sheet(job.output("sheet"), filtered.to_label)
    relevant = filtered.summary["relevant_labels"]
    if len(others := [name for name in filtered.summary["classes"] if name not in relevant]) > 1:
        log.warning(
            "%s: these labels count as not relevant: %s.", settings["name"], ", ".join(others)
        )
    if unused := filtered.summary["labels_without_a_post"]:
        log.warning("%s: %d label(s) fit no kept post, such as a repost.", settings["name"], unused)


run(main)
