"""The posts behind a cell of a phrase's map. They stand beside a place, so they are private."""

from chatterscope.phrases.atlas import Atlas
from chatterscope.phrases.counts import saying
from chatterscope.posts.matcher import Matcher
from chatterscope.posts.store import texts_by_different_accounts


def posts_in_cell(atlas: Atlas, phrase: str, cell: int, count: int = 10) -> list[str]:
    """A few texts that hold the phrase, each by another account."""
    cells = atlas.corpus.cells
    found = saying(atlas.selection, Matcher([phrase]))
    here = (posts.keep(cells.locate(posts["lon"], posts["lat"]) == cell) for posts in found)
    return texts_by_different_accounts(here, count)
