import json
from pathlib import Path

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from chatterscope.hotspots.similarity import compare, verdict

TABLE = json.loads(Path(__file__).with_name("table_1.json").read_text())
BOX = st.builds(lambda x, y, w, h: shapely.box(x, y, x + w, y + h), *[st.integers(1, 20)] * 4)
MAP = st.lists(BOX, min_size=1, max_size=5).map(np.array)
EMPTY = np.array([], object)


def boxes(*bounds):
    return np.array([shapely.box(*box) for box in bounds])


@pytest.mark.parametrize("case", TABLE["cases"])
def test_the_papers_table(case):
    scores = compare(boxes(TABLE["truth"]), boxes(case["box"]))
    assert list(scores.values())[:5] == pytest.approx(case["indices"], abs=1e-6)


@given(MAP, MAP)
def test_every_index_is_bounded_and_one_on_equal_maps(first, second):
    scores = compare(first, second)
    assert all(0 <= score <= 1 for score in scores.values())
    assert scores["giz_symmetric"] == pytest.approx(compare(second, first)["giz_symmetric"])
    assert set(compare(first, first[::-1]).values()) == {1}


def test_spurious_clusters_cost_only_on_the_symmetric_index():
    scores = compare(boxes((0, 0, 1, 1)), boxes((0, 0, 1, 1), (50, 50, 53, 53)))
    assert (scores["giz"], verdict(scores)) == (1, "not reliable")


def test_empty_maps():
    assert set(compare(boxes((0, 0, 1, 1)), EMPTY).values()) == {0}
    assert set(compare(EMPTY, EMPTY).values()) == {None}
