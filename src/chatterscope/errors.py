"""The one exception that reaches users as a message instead of a traceback."""


class UserError(Exception):
    """A fault in the config or the data. The message names the cause and the remedy."""
