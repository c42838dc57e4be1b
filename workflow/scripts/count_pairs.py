from dataclasses import replace

from chatterscope.embeddings.counts import Bucket
from chatterscope.pipeline.job import Job, run
from chatterscope.posts.coded import Coded
from chatterscope.posts.store import account_numbers, gather
from chatterscope.space.located import scan_area


def main(job: Job) -> None:
    settings, columns = job.settings, ["tokens", "author"]
    period = settings["start"], settings["end"]
    posts = gather(scan_area(job.inputs("posts"), columns, settings["area"], *period), columns)
    coded, accounts = Coded.of(posts["tokens"]), account_numbers(posts["author"])
    bucket = Bucket.count(coded, accounts, settings["window"], settings["stop_words"])
    origin = {key: settings[key] for key in ("start", "end", "area")}
    replace(bucket, origin=origin).save(job.output("counts"))


run(main)
