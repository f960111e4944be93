"""What it means to run a step, on this host or any other."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Protocol, TypeVar

from recommender.errors import TrendweaveError, describe, is_bug
from recommender.logs import log

Output = TypeVar("Output")


class StepFailedError(TrendweaveError):
    """A step raised what nobody foresaw, or its process died. Its input may be to blame."""


class Runner(Protocol):
    def map(self, step: Callable[..., Output], inputs: Iterable[Any], **shared: Any) -> Iterator[Output]:
        """`step(input, **shared)` for each input, in order."""


class LocalRunner:
    def map(self, step: Callable[..., Output], inputs: Iterable[Any], **shared: Any) -> Iterator[Output]:
        return (attempt(step, step_input, shared) for step_input in inputs)


def attempt(step: Callable[..., Output], step_input: Any, shared: dict[str, Any]) -> Output:
    try:
        return step(step_input, **shared)
    except Exception as error:
        if not is_bug(error):
            raise
        log.exception("The step %s failed", step.__name__)
        raise StepFailedError(describe(error)) from error
