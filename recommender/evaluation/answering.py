"""Has contenders answer a round's questions, a batch of readers to each task."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from profiles.arrays import Ints
from recommender.evaluation.contenders import NO_ARTICLE, Contender
from recommender.evaluation.rounds import Round
from recommender.pipeline.runner import Runner
from recommender.ranking.front_page import Editor
from recommender.ranking.ranker import Ranker

QUESTIONS_BATCH = 200


@dataclass(frozen=True)
class Assignment:
    questions: list[int]
    contenders: list[Contender]
    depth: int


def answers_of(
    contenders: Sequence[Contender], round_: Round, depth: int, seed: int, runner: Runner
) -> dict[Contender, Ints]:
    """For each, questions × depth: places in the pool, best first, and then `NO_ARTICLE`."""
    ranking = [contender for contender in contenders if contender.settings]
    batches = np.array_split(np.arange(len(round_.readers)), -(-len(round_.readers) // QUESTIONS_BATCH))
    assignments = [Assignment(batch.tolist(), ranking, depth) for batch in batches]
    ranked = dict(zip(ranking, np.hstack(list(runner.map(answer, assignments, round_=round_))), strict=True))
    return {one: ranked[one] if one.settings else _baseline(one.strategy, round_, depth, seed) for one in contenders}


def answer(assignment: Assignment, round_: Round) -> Ints:
    """contenders × questions × depth."""
    contenders, depth, prepared = assignment.contenders, assignment.depth, round_.prepared
    rankers = [Ranker(prepared, contender.settings) for contender in contenders if contender.settings]
    editors = [
        Editor(ranker, round_.stories) if contender.varied.get("page") else None
        for contender, ranker in zip(contenders, rankers, strict=True)
    ]
    answers = np.full((len(contenders), len(round_.readers), depth), NO_ARTICLE, dtype=np.int32)
    # Readers come first, so that all contenders share the values of their signals.
    for questions in prepared.batches(assignment.questions):
        readers = [round_.readers[question] for question in questions]
        for own, ranker, editor in zip(answers, rankers, editors, strict=True):
            for question, reader, ranking in zip(questions, readers, ranker.rank(readers), strict=True):
                unseen = ~round_.seen[question]
                if editor:
                    page = np.array([choice.place for choice in editor.choose(reader, ranking, depth)], dtype=int)
                    best = page[unseen[page]]
                else:
                    best = ranking.best(depth, unseen)
                own[question, : len(best)] = best
    return answers[:, assignment.questions]


def _baseline(name: str, round_: Round, depth: int, seed: int) -> Ints:
    answers = np.full((len(round_.readers), depth), NO_ARTICLE)
    for own, order, seen in zip(answers, _baseline_orders(name, round_, seed), round_.seen, strict=True):
        unseen = order[~seen[order]][:depth]
        own[: len(unseen)] = unseen
    return answers


def _baseline_orders(baseline: str, round_: Round, seed: int) -> Iterator[Ints]:
    """Ties are broken at random, anew for each question."""
    merit = {
        "random": np.zeros(len(round_.pool.articles)),
        "newest": np.array([article.published_at for article in round_.pool.articles]),
        "most-shared": round_.sharers,
    }[baseline]
    luck = np.random.default_rng([seed, abs(round_.at)])
    return (np.lexsort((luck.random(len(merit)), -merit)) for _ in round_.readers)
