"""The explorer's phrase maps."""

from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from chatterscope.phrases.atlas import Atlas, area_folder
from chatterscope.phrases.examples import posts_in_cell
from chatterscope.phrases.fitting import zoom
from chatterscope.phrases.query import where
from chatterscope.posts.paths import CATALOG
from chatterscope.report.blocks import Block, Quotes, Table
from chatterscope.report.sections.phrases import phrase_map

_HEADER = [
    "cell",
    "accounts",
    "posts with it",
    "all posts",
    "estimated lift",
    "estimated chance (%)",
]
_COUNTS = ["phrase_accounts", "phrase_posts", "posts", "lift"]


class Places:
    def __init__(self, results: Path) -> None:
        self.results = results
        self._fitted = lru_cache(maxsize=4)(self._fit)

    def map(self, phrase: str, **view: Any) -> list[Block]:
        """`view` holds `area`, and any of `bbox`, `grid`, `start` and `end` to refit with."""
        atlas = self._atlas(**view)
        answer = where(atlas, phrase)
        if not answer.rows:
            return [answer.message]
        shapes, top = atlas.corpus.cells.shapes()[answer.cells], answer.top(10)
        rows = [[row["cell"], *map(row.get, _COUNTS), 100 * row["posterior"]] for row in top]
        cells = [answer.cells[answer.rows.index(row)] for row in top]
        links = [f"cell-posts?{urlencode({'phrase': phrase, 'cell': c, **view})}" for c in cells]
        return [
            phrase_map("", answer.message, shapes, answer.rows),
            answer.finding,
            Table("The likeliest cells", _HEADER, rows, links=links),
        ]

    def posts(self, phrase: str, cell: int, **view: Any) -> list[Block]:
        texts = posts_in_cell(self._atlas(**view), phrase, cell)
        return [Quotes(f"Posts with “{phrase}” in this cell", texts)]

    def _atlas(self, **view: Any) -> Atlas:
        """A run may have replaced the store since the last question."""
        return self._fitted((self.results / CATALOG).stat().st_mtime_ns, **view)

    def _fit(self, _edition: int, area: str, **changes: Any) -> Atlas:
        atlas = Atlas.load(area_folder(self.results, area))
        if not any(changes.values()):
            return atlas
        return zoom(atlas, **changes)
