import json

from chatterscope.dumps.accounting import write_accounts
from chatterscope.dumps.catalog import read_index
from chatterscope.dumps.coverage import Coverage
from chatterscope.pipeline.job import Job, log
from chatterscope.tables.export import write_rows


def main(job: Job) -> None:
    entries = [entry for index in job.inputs("indexes") for entry in read_index(index)]
    tallies = [
        json.loads(shard.with_suffix(".json").read_bytes()) for shard in job.inputs("shards")
    ]
    totals, notes = write_accounts(job.folder("ingest"), entries, tallies, job.values["hidden"])
    coverage = Coverage.of(job.store, job.settings)
    write_rows(job.output("daily"), *coverage.daily())
    job.output("summary").write_text(json.dumps(totals | coverage.summary(), indent=1))
    for note in notes:
        log.warning(note)
