"""The one exception that reaches users as a message instead of a traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager


class UserError(Exception):
    """A fault in the config or the data. The message names the cause and the remedy."""


# How a line starts that `chatterscope run` picks out of Snakemake's output.
ERROR, NOTE, RESULTS_ARE = "Error: ", "Note: ", "The results folder is "
STALE_REPORT = "The report is out of date: build the `report` target to renew it."
PROGRESS = "Progress: "  # follows `NOTE`


@contextmanager
def exit_on_user_error() -> Iterator[None]:
    try:
        yield
    except (UserError, OSError) as error:
        sys.exit(f"{ERROR}{error}")
