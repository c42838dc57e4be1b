"""Stream an area's posts, join a topic's predictions by key, and sort them into the sets to map."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from chatterscope.hotspots.lattice import Lattice
from chatterscope.hotspots.visits import Visits
from chatterscope.posts.buckets import Span
from chatterscope.posts.side_tables import rows_for
from chatterscope.posts.store import Posts
from chatterscope.space.located import Selection
from chatterscope.tables.piles import Piles
from chatterscope.tables.rows import flags

_ROW_COST = 2  # counting a pile takes about twice the memory that `Piles` plans for


class Subject(NamedTuple):
    """What a map shows.

    `labelled` is a filter on the labelled posts alone, out of fold, to set beside the `truth`.
    """

    kind: Literal["relevant", "filter", "truth", "labelled", "window"]
    name: str = ""

    @property
    def baseline(self) -> "Subject":
        """The subject that stands for all those mapped against the same posts."""
        if self.kind == "window":
            return self
        return TRUTH if self.kind in ("truth", "labelled") else RELEVANT


RELEVANT, TRUTH = Subject("relevant"), Subject("truth", "truth")


@dataclass(frozen=True)
class Predictions:
    """A topic's `predictions.parquet`, and what its summary says of it."""

    path: Path
    filters: Sequence[str]
    chosen: str
    relevant_labels: Sequence[str]
    checked: bool  # whether any labels have judged the filters

    @classmethod
    def of(cls, path: Path, summary: Mapping[str, Any]) -> Self:
        facts = summary["filters"], summary["chosen"], summary["relevant_labels"]
        return cls(path, *facts, bool(summary["judged_by"]))


@dataclass(frozen=True)
class PostSets:
    topical: Mapping[Subject, Visits]
    baselines: Mapping[Subject, Visits]  # by `Subject.baseline`
    candidates: int
    labelled: int


def gather_post_sets(
    selection: Selection, lattice: Lattice, predictions: Predictions, windows: Mapping[str, Span]
) -> PostSets:
    with pq.ParquetFile(predictions.path) as file:
        topical = _SetPiles(file.metadata.num_rows)
        given = file.iter_batches(columns=["given"], use_threads=False)
        has_labels = any(batch["given"].null_count < len(batch) for batch in given)
    baselines = _SetPiles(sum(map(len, selection.store.scan(selection.span))))
    candidates = labelled = 0
    for posts in selection:
        hexagon, account = lattice.locate(posts["lon"], posts["lat"]), posts["account"]
        places, rows = rows_for(posts, predictions.path, [*predictions.filters, "given"])
        is_labelled = flags(rows["given"].is_valid())
        among = _baseline_masks(posts, windows)
        marked = _topical_masks(rows, is_labelled, predictions, has_labels)
        for name in windows:
            window = Subject("window", name)
            marked[window] = marked[RELEVANT] & among[window][places]
        if has_labels:
            # An unlabelled candidate is neither topical nor baseline, as its truth is unknown.
            among[TRUTH] = np.ones(len(posts), bool)
            among[TRUTH][places] = is_labelled
        baselines.add(hexagon, account, among)
        topical.add(hexagon[places], account[places], marked)
        candidates += len(places)
        labelled += int(is_labelled.sum())
    return PostSets(topical.visits(), baselines.visits(), candidates, labelled)


def _baseline_masks(posts: Posts, windows: Mapping[str, Span]) -> dict[Subject, np.ndarray]:
    time = posts["time"]
    return {RELEVANT: np.ones(len(posts), bool)} | {
        Subject("window", name): (time >= span.start) & (time < span.end)
        for name, span in windows.items()
    }


def _topical_masks(
    rows: pa.Table, is_labelled: np.ndarray, predictions: Predictions, has_labels: bool
) -> dict[Subject, np.ndarray]:
    wanted = pa.array(predictions.relevant_labels, pa.string())
    kept = {
        column: flags(pc.is_in(rows[column].cast(pa.string()), wanted))
        for column in (*predictions.filters, "given")
    }
    truth = kept.pop("given")
    masks = {RELEVANT: np.where(is_labelled, truth, kept[predictions.chosen])}
    masks |= {Subject("filter", name): mask for name, mask in kept.items()}
    if has_labels:
        masks[TRUTH] = truth
        masks |= {Subject("labelled", name): mask & is_labelled for name, mask in kept.items()}
    return masks


class _SetPiles:
    """Overlapping sets of posts, piled by account. A post is kept once, with a bit for each set."""

    def __init__(self, expected_posts: int) -> None:
        self._piles = Piles(expected_posts * _ROW_COST)
        self._subjects: list[Subject] = []

    def add(
        self, hexagon: np.ndarray, account: np.ndarray, masks: Mapping[Subject, np.ndarray]
    ) -> None:
        self._subjects = list(masks)
        bits = np.packbits(np.column_stack(list(masks.values())), axis=1, bitorder="little")
        self._piles.add(account, hexagon, account, bits)

    def visits(self) -> dict[Subject, Visits]:
        sets = {subject: Visits() for subject in self._subjects}
        for hexagon, account, bits in self._piles:
            for number, visits in enumerate(sets.values()):
                held = bits[:, number // 8] & (1 << number % 8) > 0
                visits.add(hexagon[held], account[held])
        return sets
