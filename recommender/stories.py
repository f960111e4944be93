"""Which articles tell the same story."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from profiles.arrays import Ints, row, scale_columns, with_values
from profiles.concepts import Mentions
from profiles.mixing import unit_length
from recommender.records import Article

SAME_STORY = 0.27  # the mean cosine with a story's articles
RELATED = 0.1  # lower cosines count as 0
FEWEST_ARTICLES = 500  # among fewer, a word that recurs would seem common
ROWS_AT_ONCE = 1_000
_WORD = re.compile(r"\w+")


def wording(title: str) -> str:
    """The same for syndicated copies, which have one headline under many addresses."""
    return " ".join(_WORD.findall(title.casefold())) or title


def group_stories(articles: Sequence[Article], mentions: Mentions) -> Ints:
    """For each article, the place of the oldest article of its story.

    Oldest first, each joins the story that it resembles most. It is compared with all of the story's
    articles, so that no chain of near misses makes one story of a whole subject.
    """
    order = np.argsort([article.published_at or 0 for article in articles], kind="stable")
    vectors = _vectors(mentions)[order]
    stories, sizes = np.arange(len(order)), np.zeros(len(order))
    story_of_wording: dict[str, int] = {}
    for start in range(0, len(order), ROWS_AT_ONCE):
        cosines = vectors[start : start + ROWS_AT_ONCE] @ vectors[: start + ROWS_AT_ONCE].T
        cosines = with_values(cosines, cosines.data * (cosines.data >= RELATED))
        for number, place in enumerate(order[start : start + ROWS_AT_ONCE].tolist(), start):
            others, similarity = row(cosines, number - start)
            earlier = stories[others[others < number]]
            fit: dict[int, float] = defaultdict(float)
            for story, part in zip(
                earlier.tolist(), (similarity[others < number] / sizes[earlier]).tolist(), strict=True
            ):
                fit[story] += part
            best = max((story for story in fit if fit[story] >= SAME_STORY), key=fit.__getitem__, default=number)
            stories[number] = story_of_wording.setdefault(wording(articles[place].title), best)
            sizes[stories[number]] += 1
    by_place: Ints = order[stories][np.argsort(order)]
    return by_place


def _vectors(mentions: Mentions) -> csr_array:
    having = np.bincount(mentions.matrix.indices, minlength=len(mentions.vocabulary))
    idf = np.log((len(mentions) + FEWEST_ARTICLES) / (having + 1))
    return unit_length(scale_columns(mentions.matrix, idf * mentions.vocabulary.mask(["word"])))
