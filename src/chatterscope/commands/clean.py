from argparse import Namespace
from pathlib import Path

from chatterscope.config import read_config, validate
from chatterscope.home import config_path
from chatterscope.pipeline.leftovers import is_asked, leftovers
from chatterscope.pipeline.ownership import Owner
from chatterscope.pipeline.receipts import Ledger, is_cache
from chatterscope.posts.paths import last_settings
from chatterscope.relevance.typed import keep_typed_labels
from chatterscope.settings import Settings


def main(options: Namespace) -> None:
    if options.config or Path("config.yaml").exists():
        given = read_config(config_path(options.config or "config.yaml"))
    else:
        given = last_settings(Path("results"))
    settings = validate(given, Settings)
    ledger = Ledger(Path(settings.results))
    found = leftovers(ledger, settings)
    names = sorted({name for some in found.values() for name in some})
    for name in names:
        if not is_cache(name):
            print(ledger.path(name))
    caches = sum(map(is_cache, names))
    verb = "Would remove" if options.dry_run else "Removing"
    print(f"{verb} {len(names) - caches:,} result(s) and {caches:,} working file(s).")
    if options.dry_run:
        return
    for job, some in found.items():
        rule, _, topic = job.partition("/")
        if rule == "filter_topic":
            keep_typed_labels(ledger.results, topic)
        owner = Owner(ledger, job, print)
        owner.remove(some)
        if not is_asked(owner.previous, settings):
            ledger.forget(job)
