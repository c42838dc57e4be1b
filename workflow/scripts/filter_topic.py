import json
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chatterscope.pipeline.job import Job, log
from chatterscope.relevance.candidates import Candidates
from chatterscope.relevance.labels import read_labels, read_training, write_sheet
from chatterscope.relevance.lexicons import read_lexicon
from chatterscope.relevance.topic import Filters
from chatterscope.relevance.typed import keep_typed_labels, key_times_path, label_files
from chatterscope.tables.export import write_frame
from chatterscope.tables.names import file_names


def main(job: Job) -> None:
    settings, [topic] = job.settings, job.settings.topics
    files = label_files(job.results, topic.name, topic.labels)
    labels = read_labels(files, key_times_path(job.results, topic.name))
    training = [read_training(path) for path in topic.training]
    names = file_names([Path(path).stem for path in topic.lexicons])
    lexicons = {names[Path(path).stem]: read_lexicon(path) for path in topic.lexicons}
    candidates = Candidates(job.store, topic.span(settings.timezone), topic)
    filters = Filters.learn(candidates, labels, training, lexicons, topic, settings)

    summary, relevant = filters.summary(), 0
    relevant_labels = summary["relevant_labels"]
    with pq.ParquetWriter(job.output("predictions"), filters.schema) as writer:
        for table in filters.predictions(candidates):
            writer.write_table(table)
            best = pc.coalesce(table["given"], table["label"])
            relevant += pc.sum(pc.is_in(best, pa.array(relevant_labels))).as_py()
    counts = {"candidates": candidates.count, "news_removed": candidates.news_removed}
    job.output("summary").write_text(
        json.dumps(summary | counts | {"relevant": relevant}, indent=1)
    )
    for name, frame in filters.tables().items():
        write_frame(job.output(name), frame)
    write_sheet(job.output("sheet"), filters.to_label(topic.to_label, settings.seed))
    keep_typed_labels(job.results, topic.name)  # typed while this job ran
    job.rescued.append(job.target("sheet"))

    if len(others := [name for name in summary["classes"] if name not in relevant_labels]) > 1:
        log.warning("%s: these labels count as not relevant: %s.", topic.name, ", ".join(others))
    if unused := summary["labels_without_a_post"]:
        log.warning("%s: %d label(s) fit no kept post of its period.", topic.name, unused)
