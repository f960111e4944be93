"""The heavy steps of a refresh. Each takes all its input as arguments, and returns its result."""

from dataclasses import dataclass

from threadpoolctl import threadpool_limits

from profiles.census import Census
from profiles.concepts import Mentions
from profiles.text.model import TextModel
from profiles.text.tokens import Text, Tokens
from profiles.timeline import Timeline, Window
from recommender.pipeline.language import Language
from recommender.popularity.forecaster import Examples, Forecaster


@dataclass(frozen=True)
class Texts:
    language: Language
    texts: list[Text]


def tokenize(batch: Texts) -> Tokens:
    return batch.language.tokenize(batch.texts)


def learn_text_model(tokens: Tokens) -> TextModel:
    # With more threads, sums differ in their last digits from host to host, and topics with them.
    with threadpool_limits(1):
        return TextModel.learn(tokens)


def find_concepts(tokens: Tokens, model: TextModel) -> Mentions:
    return model.mentions(tokens)


def count_posts(posts: Timeline, window: Window) -> Census:
    return Census.of(posts, window)


def train_forecaster(examples: Examples) -> Forecaster:
    with threadpool_limits(1):
        return Forecaster.train(examples)
