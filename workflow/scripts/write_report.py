import json

from chatterscope.pipeline.job import Job
from chatterscope.report.page import asked_figures, write_report
from chatterscope.report.sections import (
    communities,
    data,
    hotspots,
    phrases,
    provenance,
    topics,
    vectors,
    warnings,
)


def main(job: Job) -> None:
    results, settings, current = job.results, job.settings, job.current_files()
    sections = []
    if settings.watch:
        sections.append(warnings.section(results, settings.min_accounts))
    if settings.phrases:
        sections.append(phrases.section(results, [area.name for area in settings.areas]))
    if mapped := [topic.name for topic in settings.topics if topic.area]:
        sections.append(hotspots.section(results, mapped))
    if grouped := [community.name for community in settings.communities]:
        sections.append(communities.section(results, grouped))
    if filtered := [topic.name for topic in settings.topics]:
        sections.append(topics.relevance(results, filtered, current))
    if settings.watch:
        sections.append(vectors.classifiers(results, len(settings.classifiers.score)))
    if settings.inputs:
        sections += [vectors.movers(results), vectors.embeddings(results)]
        sections.append(data.section(results, settings.timezone))
    sections.append(provenance.section(results, job.values["config"]))
    write_report(job.output("page"), job.folder("figures"), sections, bool(settings.synthetic))
    findings = {section.title: section.findings for section in sections if section.findings}
    job.output("findings").write_text(json.dumps(findings))
    job.asked = asked_figures(settings)
