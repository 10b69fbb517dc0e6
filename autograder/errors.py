"""The one error that the command line shows as a sentence instead of a traceback."""


class UserError(Exception):
    """Something the user can put right. The message names the cause and the remedy."""
