"""When models are learned anew, and where they are kept in between."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np

from profiles.arrays import Ints
from recommender.digests import content_name
from recommender.home import DerivedFolder
from recommender.times import DAY, HOUR

Model = TypeVar("Model")

ENOUGH_OF_THE_DATA = 0.8
KEPT_MODELS = 16


def learning_point(times: Ints, at: int, every: int = DAY) -> int:
    """The time before which a model learns, given the dates of all data before `at`.

    That is the last multiple of `every`, in UTC. A young installation, much of whose data came since,
    uses the last midnight, the last full hour or `at` itself.
    """
    for period in (every, DAY, HOUR):
        point = at - at % period
        if np.count_nonzero(times < point) >= ENOUGH_OF_THE_DATA * len(times):
            return point
    return at


class ModelCache(Generic[Model]):
    """Models by the content of what they learned from. One can therefore never be out of date."""

    def __init__(self, folder: DerivedFolder, kind: type[Model], kept: int = KEPT_MODELS) -> None:
        self._folder, self._kind, self._kept = folder, kind, kept
        self._latest: tuple[str, Model] | None = None

    def get(self, training_data: list[Ints], learn: Callable[[], Model]) -> Model:
        """The same object for as long as the training data is the same."""
        name = _name_for(training_data)
        if self._latest is None or self._latest[0] != name:
            model = self._folder.read(name, self._kind)
            if model is None:
                self._folder.write(name, model := learn())
                self._folder.keep_newest(self._kept)
            self._latest = name, model
        return self._latest[1]

    def has(self, training_data: list[Ints]) -> bool:
        return self._folder.file(_name_for(training_data)).exists()

    @property
    def name(self) -> str:
        """Of the model that it gave last."""
        return self._latest[0] if self._latest else "none"

    def in_use(self) -> Path:
        return self._folder.file(self.name)


def _name_for(training_data: list[Ints]) -> str:
    return content_name(b"".join(column.tobytes() for column in training_data))
