from pathlib import Path

from chatterscope.pipeline.job import Job, log, run
from chatterscope.report.page import write_report
from chatterscope.report.sections import (
    communities,
    data,
    phrases,
    provenance,
    topics,
    vectors,
    warnings,
)


def main(job: Job) -> None:
    results, config = Path(job.settings["results"]), job.settings["config"]
    sections = []
    if job.inputs("warnings"):
        sections.append(warnings.section(results, **job.settings["limits"]))
    if areas := [path.name for path in job.inputs("phrases")]:
        sections.append(phrases.section(results, areas))
    if mapped := [path.name for path in job.inputs("hotspots")]:
        sections.append(topics.hotspots(results, mapped))
    if grouped := [path.name for path in job.inputs("communities")]:
        sections.append(communities.section(results, grouped))
    if filtered := [path.parent.name for path in job.inputs("explorations")]:
        sections.append(topics.relevance(results, filtered))
    if job.inputs("classifiers"):
        sections.append(vectors.classifiers(results))
    if job.inputs("ingest"):
        sections += [vectors.movers(results), vectors.embeddings(results), data.section(results)]
    sections.append(provenance.section(results, config))
    write_report(job.output("page"), job.folder("figures"), sections, "synthetic" in config)
    log.warning("The report is %s", job.target("page"))


run(main)
