"""The posts behind a cell of a phrase's map. They stand beside a place, so they are private."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.query import phrase_terms
from chatterscope.posts.store import pick_posts
from chatterscope.space.located import points, scan_area


def posts_in_cell(
    atlas: Atlas, paths: Sequence[Path], phrase: str, cell: int, count: int = 10
) -> list[str]:
    """A few texts that hold the phrase, each by another account."""
    corpus, terms = atlas.corpus, phrase_terms(atlas, phrase)
    saying = corpus.posts.posts_with(list(terms[:, None])) if len(terms) else terms
    saying = saying[corpus.cell[saying] == cell]
    rows = np.sort(saying[np.unique(corpus.account[saying], return_index=True)[1]])[:count]

    def in_cells() -> Iterator[pa.Table]:
        for posts in scan_area(paths, ["text", "lon", "lat"], atlas.settings["area"]):
            yield posts.filter(corpus.cells.locate(*points(posts)) >= 0).select(["text"])

    return pick_posts(in_cells(), ["text"], rows)["text"].to_pylist()
