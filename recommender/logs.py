"""The log goes to standard error, as sentences or as one JSON object on each line."""

import logging

log = logging.getLogger("trendweave")
request_log = log.getChild("requests")


def logs_json() -> bool:
    return not request_log.disabled


def log_to_stderr(as_json: bool) -> None:
    handler = logging.StreamHandler()
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    request_log.disabled = not as_json  # on a terminal they would bury all else
    if as_json:
        from pythonjsonlogger.json import JsonFormatter

        names = {"levelname": "level", "name": "logger", "exc_info": "traceback"}
        handler.setFormatter(
            JsonFormatter("{levelname}{name}{message}", style="{", rename_fields=names, timestamp="time")
        )
        logging.basicConfig(handlers=[handler], force=True)  # for what libraries log
        logging.captureWarnings(True)
