import json
from pathlib import Path

from chatterscope.dumps.clean import Cleaning
from chatterscope.dumps.discover import Source
from chatterscope.dumps.key import load_key
from chatterscope.dumps.parts import write_parts
from chatterscope.pipeline.job import Job, progress, run


def main(job: Job) -> None:
    sources = [Source(**source) for source in job.settings.pop("sources")]
    cleaning = Cleaning(load_key(Path(job.settings.pop("key"))), **job.settings["cleaning"])
    # Generated files carry no size or time in the plan, as they may not have existed then.
    generated = [path.stat().st_mtime_ns for path in job.inputs("generated")]
    version = json.dumps([job.version, job.settings, generated])
    label = sources[0].path if len(sources) == 1 else f"{len(sources)} files"
    advance = progress(f"Reading {label}", sum(source.size for source in sources))
    outputs = job.output("parts"), job.output("index")
    write_parts(sources, cleaning, *outputs, version, advance, job.threads)


run(main)
