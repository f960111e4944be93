"""Failures that a person can put right."""


class TrendweaveError(Exception):
    """Its message names the cause, and is shown without a traceback."""


def is_bug(error: Exception) -> bool:
    return not isinstance(error, (TrendweaveError, OSError))


def describe(error: Exception) -> str:
    """For an administrator. A bug's own message is left to the log, since it may quote a reader's posts."""
    return f"An unexpected {type(error).__name__}; the log has the details." if is_bug(error) else str(error)
