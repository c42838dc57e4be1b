import json

import pandas as pd

from chatterscope.hotspots.files import write_study
from chatterscope.hotspots.marks import survey_topic
from chatterscope.hotspots.study import study
from chatterscope.pipeline.job import Job, run
from chatterscope.report.sections.topics import save_hotspot_pictures


def main(job: Job) -> None:
    settings, folder = job.settings | job.settings["topic"], job.folder("maps")
    predictions = pd.read_parquet(job.input("predictions"))
    summary = json.loads(job.input("summary").read_bytes())
    survey, marks = survey_topic(job.inputs("posts"), predictions, summary, settings)
    write_study(folder, survey, study(survey, marks, settings["band_m"]))
    save_hotspot_pictures(folder, settings["name"])


run(main)
