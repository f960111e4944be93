"""The heavy steps of a refresh. Each takes all its input as arguments, and returns its result."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from threadpoolctl import threadpool_limits

from profiles.audience import Audience
from profiles.community import Community
from profiles.concepts import Mentions, Vocabulary
from profiles.text.model import TextModel
from profiles.text.tokens import Text, Tokens
from profiles.timeline import Timeline, Window
from recommender.pipeline.language import Language
from recommender.popularity.forecaster import Examples, Forecaster

Output = TypeVar("Output")


class Runner(Protocol):
    def map(self, step: Callable[..., Output], inputs: Iterable[Any], **shared: Any) -> Iterator[Output]:
        """`step(input, **shared)` for each input, in order."""


@dataclass(frozen=True)
class Texts:
    language: Language
    texts: list[Text]


@dataclass(frozen=True)
class Activity:
    vocabulary: Vocabulary
    posts: Timeline
    headlines: Timeline
    window: Window


@dataclass(frozen=True)
class Profiles:
    community: Community
    audience: Audience


def tokenize(batch: Texts) -> Tokens:
    return batch.language.tokenize(batch.texts)


def learn_text_model(tokens: Tokens) -> TextModel:
    # With more threads, sums differ in their last digits from host to host, and topics with them.
    with threadpool_limits(1):
        return TextModel.learn(tokens)


def find_concepts(tokens: Tokens, model: TextModel) -> Mentions:
    return model.mentions(tokens)


def build_profiles(activity: Activity) -> Profiles:
    vocabulary, posts, headlines = activity.vocabulary, activity.posts, activity.headlines
    return Profiles(
        Community.observe(vocabulary, posts, activity.window, headlines), Audience.observe(vocabulary, posts, headlines)
    )


def train_forecaster(examples: Examples) -> Forecaster:
    with threadpool_limits(1):
        return Forecaster.train(examples)


STEPS: list[Callable[..., Any]] = [
    tokenize,
    learn_text_model,
    find_concepts,
    build_profiles,
    train_forecaster,
]
