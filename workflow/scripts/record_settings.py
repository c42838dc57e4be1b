import json
import os

from chatterscope.pipeline.job import Job
from chatterscope.relevance.typed import LABEL_FILES


def main(job: Job) -> None:
    job.output("settings").write_text(json.dumps(job.given, indent=1))
    labels = {
        topic.name: [os.path.relpath(path, job.results.resolve()) for path in topic.labels]
        for topic in job.settings.topics
    }
    job.draft(job.results / LABEL_FILES).write_text(json.dumps(labels))
