"""The results that a study wrote and its config no longer asks for."""

from chatterscope.pipeline.receipts import Ledger, Receipt
from chatterscope.settings import Settings

_NEED_POSTS = (
    "read_dumps catalog_posts store_posts export_posts account_for_records count_terms "
    "follow_terms weigh_pairs align_vectors find_movers score_similarity"
)
_NEED_WATCH = "raise_warnings align_small_vectors cluster_terms train_networks"


def leftovers(ledger: Ledger, settings: Settings) -> dict[str, list[str]]:
    """By job. A job that is not asked for at all is listed even if its files are gone."""
    receipts = list(ledger)
    asked = {receipt.job for receipt in receipts if is_asked(receipt, settings)}
    live = {name for receipt in receipts if receipt.job in asked for name in receipt.files}
    found = {
        receipt.job: sorted(
            name
            for name in receipt.owned.keys() - live
            if ledger.path(name).exists() and name not in receipt.editable
        )
        for receipt in receipts
    }
    return {job: names for job, names in found.items() if names or job not in asked}


def is_asked(receipt: Receipt, settings: Settings) -> bool:
    rule, _, item = receipt.job.partition("/")
    areas, topics = ([one.name for one in some] for some in (settings.areas, settings.topics))
    by_rule = {
        **dict.fromkeys(_NEED_POSTS.split(), bool(settings.inputs)),
        **dict.fromkeys(_NEED_WATCH.split(), bool(settings.watch)),
        **dict.fromkeys(["record_settings", "write_report"], True),
        **dict.fromkeys(["filter_topic", "explore_topic"], item in topics),
        "generate_demo": bool(settings.synthetic),
        "train_baseline": settings.embeddings.baseline,
        "fit_cells": item in areas,
        "map_phrases": item in areas and bool(settings.phrases),
        "map_hotspots": item in topics and bool(settings.topic(item).area),
        "find_communities": item in [community.name for community in settings.communities],
    }
    return by_rule.get(rule, False)
