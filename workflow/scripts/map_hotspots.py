import json

from chatterscope.hotspots.files import write_exact, write_shared
from chatterscope.hotspots.post_sets import Predictions
from chatterscope.hotspots.topic_maps import map_topic
from chatterscope.pipeline.job import Job
from chatterscope.report.sections.hotspots import save_pictures


def main(job: Job) -> None:
    [topic] = job.settings.topics
    summary = json.loads(job.input("summary").read_bytes())
    predictions = Predictions.of(job.input("predictions"), summary)
    maps = map_topic(job.store, job.settings, topic, predictions)
    write_exact(job.folder("exact"), maps)
    write_shared(job.folder("maps"), maps)
    save_pictures(job.folder("maps"), topic.name)
    job.asked = ["filters/*"]
