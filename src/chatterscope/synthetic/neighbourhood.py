"""People in overlapping territories with sparse, noisy ties, for the communities branch."""

import numpy as np

from chatterscope.communities.people import People
from chatterscope.communities.ties import pair_counts
from chatterscope.space.projection import Projection

_SPACING_M = 600


def neighbourhood(
    size: int = 750, groups: int = 31, seed: int = 0, river: bool = False
) -> tuple[People, np.ndarray]:
    """The people and their groups. A `river` runs along x = 0, with groups facing across it."""
    random = np.random.default_rng(seed)
    group = np.arange(size) % groups
    if river:
        row, bank = np.divmod(np.arange(groups), 2)
        centres = np.column_stack([(bank - 0.5) * 100, row * 2 * _SPACING_M])
    else:
        centres = np.column_stack(np.divmod(np.arange(groups), np.ceil(groups**0.5))) * _SPACING_M
        centres += random.normal(0, _SPACING_M / 4, centres.shape)
    homes = centres[group] + random.normal(0, _SPACING_M / 3, (size, 2))
    sizes = 1 + random.poisson(7, size)
    owners = np.repeat(np.arange(size), sizes)
    points = homes[owners] + random.normal(0, _SPACING_M / 3, (len(owners), 2))
    if river:
        # Both banks crowd along the water, as they do at a promenade.
        points[:, 0] = np.copysign(points[:, 0] / 10, centres[group[owners], 0])

    person, stranger = random.integers(size, size=(2, 3 * size // 2))
    friend = random.integers(size // groups, size=len(person)) * groups + group[person]
    ties = pair_counts(person, np.where(random.random(len(person)) < 0.7, friend, stranger), size)
    names = [f"synthetic_{number}" for number in range(size)]
    return People(
        names, points, np.cumsum([0, *sizes]), ties, Projection((-31, 29, -29, 31))
    ), group
