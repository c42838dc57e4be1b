"""What a topic's rate map shows, in words that claim no more than was tested."""

from typing import Literal

from chatterscope.hotspots.post_sets import RELEVANT
from chatterscope.hotspots.rate import MIN_TOPICAL_ACCOUNTS
from chatterscope.hotspots.topic_maps import TopicMaps
from chatterscope.space.outline import wrap

Outcome = Literal["found", "withheld", "none found", "too few accounts", "no baseline"]
_FEW_ACCOUNTS = 100


def outcome(topic: TopicMaps) -> Outcome:
    if not topic.has_baseline:
        return "no baseline"
    if len(topic.shared.maps[RELEVANT]["rate"]):
        return "found"
    if len(topic.exact.maps[RELEVANT]["rate"]):
        return "withheld"
    accounts = topic.posts.topical[RELEVANT].total_accounts
    return "too few accounts" if accounts < MIN_TOPICAL_ACCOUNTS else "none found"


def message(topic: TopicMaps) -> str:
    evidence = _evidence(topic)
    match outcome(topic):
        case "no baseline":
            return (
                f"Hotspots could not be tested: {evidence} Most posts here are candidates, "
                "so the corpus seems to have been collected by the topic's keywords, and there "
                "are too few ordinary posts to compare with. The second map still shows where "
                "the topic's accounts are many."
            )
        case "too few accounts":
            return (
                f"Too little evidence to test for hotspots: {evidence} A hotspot takes "
                f"{MIN_TOPICAL_ACCOUNTS} such accounts close together."
            )
        case "withheld":
            return (
                "The exact counts show a hotspot, but it rests on too few accounts to be shared: "
                f"see the private maps in hotspots-exact. In the area, {evidence}"
            )
        case "none found":
            few = topic.posts.topical[RELEVANT].total_accounts < _FEW_ACCOUNTS
            return (
                f"No hotspot was detected, which does not rule one out. In the area, {evidence} "
                f"The test compared only patches about {3 * topic.lattice.width / 1000:g} km "
                "across, over the whole period, and can miss a wider, weaker or brief cluster."
            ) + " So few accounts would show only a very tight one." * few
    hot = topic.shared.maps[RELEVANT]["rate"]
    [(lon, lat)] = topic.lattice.centres(hot.keys[:1])
    return (
        f"{_counted(len(hot), 'hot hexagon')}. The peak is at {lat:.3f}, {wrap(lon):.3f}, where at "
        f"least {hot['accounts'][0]:,} of about {hot['all_accounts'][0]:,} accounts nearby posted "
        f"on the topic. In the area, {evidence}"
    )


def _evidence(topic: TopicMaps) -> str:
    relevant, everybody = topic.posts.topical[RELEVANT], topic.posts.baselines[RELEVANT]
    chosen, posts = topic.predictions.chosen, _counted(relevant.total_posts, "post")
    if chosen == "keyword":
        posts += " matching the keywords, unchecked by any filter"
    elif topic.predictions.checked:
        posts += f" that the {chosen} filter or a label calls relevant"
    else:
        posts += f" that the {chosen} filter kept, unchecked against labels"
    accounts = _counted(everybody.total_accounts, "account")
    return f"{relevant.total_accounts:,} of {accounts} made {posts}."


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
