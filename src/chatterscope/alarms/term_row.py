"""A rising term in one bucket."""

from msgspec import Struct


class TermRow(Struct, array_like=True, gc=False, kw_only=True):
    """A row of `terms.csv`."""

    bucket: str
    rank: int
    term: str
    score: float
    level: str
    posts: int
    story: int | None
    status: str
    provisional: bool = False
    accounts: int
    with_watch: int
    posts_before: int
    rise: float
    burst: float
    likeness: float
    nearest_watch_terms: str
    keys: list[int]  # of posts that may serve as examples
    examples: list[str] = []  # msgspec copies it
