"""Signals from where an article was published."""

from profiles.arrays import Floats, row
from recommender.ranking.reasons import named, telling_names
from recommender.ranking.signals.signal import Signal, Subject, Weights
from recommender.ranking.tastes import Tastes


class SourceHabit(Signal):
    """The reader shares or reads this source. That says more if few others share it."""

    name, weights, scale = "source-habit", Weights(1.1, 1.2), 0.04
    label = "A source that you read"

    def amounts(self, tastes: Tastes) -> Floats:
        sources = self.candidates.sources
        return sources.by_article(tastes.habits[:, sources.columns] * sources.exclusiveness)

    def reason(self, subject: Subject, place: int) -> str | None:
        sources = self.candidates.sources
        habits = self.candidates.catalogue.habits
        shared = subject.once(self, lambda _: set(row(habits, subject.reader.user)[0].tolist()))
        verb = "share" if sources.columns[sources.of_article[place]] in shared else "read"
        return f"You {verb} {self.candidates.pool.articles[place].outlet}"


class SourceSubjects(Signal):
    """The source's usual subjects and places suit the reader better than they suit others."""

    name, weights, scale = "source-subjects", Weights(4.2, 0), 2.5
    label = "A source on your subjects"
    telling = 1

    def amounts(self, tastes: Tastes) -> Floats:
        sources = self.candidates.sources
        return sources.by_article(sources.vectors.lift(tastes.profiles))

    def reason(self, subject: Subject, place: int) -> str | None:
        sources = self.candidates.sources
        terms = subject.once(
            self, lambda _: sources.vectors.leading_terms(subject.profile, sources.of_article[subject.places])
        )
        names = telling_names(terms[sources.of_article[place]])
        return f"This source covers {named(names)}" if names else None
