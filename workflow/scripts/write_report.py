from pathlib import Path

from chatterscope.pipeline.job import Job, log, run
from chatterscope.report.page import write_report
from chatterscope.report.sections import data, phrases, provenance, topics, vectors


def main(job: Job) -> None:
    results, config = Path(job.settings["results"]), job.settings["config"]
    sections = []
    if areas := [path.name for path in job.inputs("phrases")]:
        sections.append(phrases.section(results, areas))
    if mapped := [path.name for path in job.inputs("hotspots")]:
        sections.append(topics.hotspots(results, mapped))
    if filtered := [path.parent.name for path in job.inputs("explorations")]:
        sections.append(topics.relevance(results, filtered))
    if job.inputs("classifiers"):
        sections.append(vectors.classifiers(results))
    sections += [vectors.embeddings(results), data.section(results)]
    sections.append(provenance.section(results, config))
    write_report(job.output("page"), job.folder("figures"), sections, "synthetic" in config)
    log.warning("The report is %s", job.target("page"))


run(main)
