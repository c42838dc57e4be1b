import json

from chatterscope.dumps.accounting import write_accounts
from chatterscope.dumps.catalog import read_index
from chatterscope.pipeline.job import Job, log, run


def main(job: Job) -> None:
    entries = [entry for index in job.inputs("indexes") for entry in read_index(index)]
    months = [json.loads(path.read_bytes()) for path in job.inputs("tallies")]
    for warning in write_accounts(job.folder("ingest"), entries, months, job.settings["hidden"]):
        log.warning(warning)


run(main)
