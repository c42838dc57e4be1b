import json

from chatterscope.pipeline.job import Job
from chatterscope.relevance.explore import explore
from chatterscope.report.wordplots import save_exploration
from chatterscope.space.located import Selection
from chatterscope.tables.export import write_frame


def main(job: Job) -> None:
    settings, [topic] = job.settings, job.settings.topics
    relevant = json.loads(job.input("summary").read_bytes())["relevant_labels"]
    posts = Selection(job.store, topic.span(settings.timezone))
    counts, trees, themes = explore(posts, job.input("predictions"), relevant, topic, settings)
    write_frame(job.output("terms"), counts.add_prefix("posts: ").reset_index())
    write_frame(job.output("themes"), themes)
    save_exploration(job.folder("exploration"), counts, trees, relevant)
