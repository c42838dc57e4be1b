import msgspec

from chatterscope.alarms.examples import add_quotations
from chatterscope.alarms.findings import findings
from chatterscope.alarms.judging import Judge, Judgement, still_valid
from chatterscope.alarms.tables import WarningTables
from chatterscope.alarms.timeline import read_timeline
from chatterscope.dumps.coverage import corpus_until
from chatterscope.pipeline.job import Job, log


def main(job: Job) -> None:
    settings, steps = job.settings, read_timeline(job.input("snapshots"))
    earlier: list[Judgement] = []
    if job.reuse(job.target("judgements")):
        version, saved = msgspec.msgpack.decode(
            job.target("judgements").read_bytes(), type=tuple[str, msgspec.Raw]
        )
        if version == job.version:
            earlier = still_valid(msgspec.msgpack.decode(saved, type=list[Judgement]), steps)
    judge = Judge(settings.watch, settings.warnings, settings.buckets)
    judgements = judge.judge(steps, earlier)
    rows = [row for judgement in judgements[len(earlier) :] for row in judgement.terms]
    add_quotations(rows, job.store, settings.buckets, settings.segment)
    job.output("judgements").write_bytes(msgspec.msgpack.encode((job.version, judgements)))

    tables = WarningTables.of(judgements, judge, corpus_until(job.results))
    tables.save(job.folder("warnings"))
    findings(tables, settings.buckets, settings.min_accounts).save(job.output("summary"))
    if absent := sum(not posts for posts in tables.watch_posts.values()):
        log.warning("%d watch term(s) were never found: see warnings/watch.csv.", absent)
