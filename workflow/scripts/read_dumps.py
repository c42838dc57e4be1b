import json
from dataclasses import replace
from pathlib import Path

from chatterscope.dumps.clean import Cleaning
from chatterscope.dumps.discover import Source
from chatterscope.dumps.key import load_key
from chatterscope.dumps.parts import write_parts
from chatterscope.pipeline.job import Job, progress


def main(job: Job) -> None:
    settings, sources = job.settings, [Source(**source) for source in job.values["sources"]]
    # The demo's file had no size when the run was planned.
    sources = [replace(source, size=Path(source.path).stat().st_size) for source in sources]
    cleaning = Cleaning(
        load_key(Path(settings.pseudonym_key)),
        languages=settings.languages,
        keep_reposts=settings.keep_reposts,
        timezone=settings.timezone,
        keep_columns=settings.keep_columns,
        **dict(settings.accounts),
    )
    label = sources[0].path if len(sources) == 1 else f"{len(sources)} files"
    advance = progress(f"Reading {label}", sum(source.size for source in sources))
    outputs = job.output("parts"), job.output("deletions")
    index = write_parts(sources, cleaning, *outputs, job.version, advance, job.threads)
    job.output("index").write_text(json.dumps(index))
