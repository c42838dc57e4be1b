"""All the maps of one topic, exact and shared."""

from collections.abc import Iterable
from dataclasses import dataclass

from chatterscope.hotspots.exact import ExactMaps
from chatterscope.hotspots.lattice import HexagonMap, Lattice
from chatterscope.hotspots.post_sets import (
    RELEVANT,
    TRUTH,
    PostSets,
    Predictions,
    Subject,
    gather_post_sets,
)
from chatterscope.hotspots.shared import SharedMaps
from chatterscope.hotspots.visits import Visits
from chatterscope.posts.store import Store
from chatterscope.settings import Settings, Topic
from chatterscope.space.located import Selection
from chatterscope.space.outline import Outline

STATISTICS = ("rate", "gi_star")
MAX_CANDIDATE_SHARE = 0.6


@dataclass(frozen=True)
class MapSet:
    maps: dict[Subject, dict[str, HexagonMap]]  # by statistic
    band_m: float  # one for all its Gi* maps, as they are compared


@dataclass(frozen=True)
class TopicMaps:
    lattice: Lattice
    predictions: Predictions
    posts: PostSets
    min_accounts: int
    has_baseline: bool
    exact: MapSet
    shared: MapSet
    backdrop: HexagonMap


def map_topic(
    store: Store, settings: Settings, topic: Topic, predictions: Predictions
) -> TopicMaps:
    area = settings.area(str(topic.area))
    selection = Selection.of(store, settings.timezone, area, topic)
    selection.require_posts(area.name)
    lattice = Lattice.of(Outline.of_area(area), topic.hexagon_m)
    windows = {window.name: window.span(settings.timezone) for window in topic.windows}
    posts = gather_post_sets(selection, lattice, predictions, windows)

    total = posts.baselines[RELEVANT].total_posts
    by_keywords = bool(topic.keywords) and posts.candidates > MAX_CANDIDATE_SHARE * total
    has_baseline = not by_keywords and posts.topical[RELEVANT].total_posts < total

    def map_set(
        makers: dict[Subject, ExactMaps] | dict[Subject, SharedMaps], subjects: Iterable[Subject]
    ) -> MapSet:
        relevant = posts.topical[RELEVANT]
        band_m = topic.band_m or makers[RELEVANT].band(relevant) * lattice.width
        maps = {}
        for subject in subjects:
            maker, topical = makers[subject.baseline], posts.topical[subject]
            rated = topical if has_baseline else Visits()
            is_main = isinstance(maker, SharedMaps) and subject == RELEVANT
            maps[subject] = {
                "rate": shared[RELEVANT].rate(rated, main=True) if is_main else maker.rate(rated),
                "gi_star": maker.gi_star(topical, band_m / lattice.width),
            }
        return MapSet(maps, band_m)

    exact = {name: ExactMaps(lattice, baseline) for name, baseline in posts.baselines.items()}
    shared = {
        name: SharedMaps(lattice, baseline, settings.min_accounts)
        for name, baseline in posts.baselines.items()
    }
    subjects = [s for s in posts.topical if posts.labelled or s.baseline != TRUTH]
    return TopicMaps(
        lattice=lattice,
        predictions=predictions,
        posts=posts,
        min_accounts=settings.min_accounts,
        has_baseline=has_baseline,
        exact=map_set(exact, subjects),
        shared=map_set(shared, [subject for subject in subjects if subject.kind != "labelled"]),
        backdrop=shared[RELEVANT].populated(),
    )
