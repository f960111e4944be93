"""Articles to rank, with all that neither a reader nor a setting changes. Requests then have no text to work on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array, hstack

from profiles.arrays import Floats, Ints, incidence, row, scale_columns
from profiles.concepts import Mentions, Vocabulary
from recommender.digests import digest
from recommender.phrases import Phrases, words_of
from recommender.popularity.outlook import Outlook
from recommender.records import Article, source_names
from recommender.urls import host_of


@dataclass(frozen=True)
class Outlets:
    """The distinct outlets of some articles."""

    keys: Ints
    of_article: Ints
    words: csr_array
    """outlets × the community's concepts: the words in each name."""
    places: dict[str, list[int]]
    """Of the articles, by each name that people may call their source."""

    @classmethod
    def of(cls, articles: Sequence[Article], vocabulary: Vocabulary) -> Self:
        numbers: dict[str, int] = {}
        of_article = [numbers.setdefault(article.outlet.casefold(), len(numbers)) for article in articles]
        places = defaultdict(list)
        for place, article in enumerate(articles):
            for name in sorted(source_names(article.url, article.source)):
                places[name].append(place)
        return cls(
            np.array([digest(name) for name in numbers], dtype=np.int64),
            np.array(of_article, dtype=int),
            vocabulary.words_within([name.rpartition(".")[0] or name for name in numbers]),
            dict(places),
        )

    def articles_from(self, source: str) -> list[int]:
        """It is given by name, or by a host, which stands for its subdomains too."""
        name = (host_of(source) if "://" in source else source).casefold()
        return self.places.get(name) or self.places.get(name.removeprefix("www."), [])


@dataclass(frozen=True)
class Pool:
    articles: list[Article]
    keys: Ints
    ages: Ints
    mentions: Mentions
    shares: Floats
    """Estimated, for the first 48 hours."""
    by_shares: Ints
    """Places: the most shared first, then the newest, and then the plainest address."""
    outlets: Outlets
    phrases: Phrases
    traits: csr_array
    """articles × what may crowd a page: outlets, names, hashtags and the words of headlines."""

    @classmethod
    def of(cls, articles: Sequence[Article], mentions: Mentions, outlook: Outlook, vocabulary: Vocabulary) -> Self:
        """The vocabulary is the community's."""
        shares, outlets = outlook.popularity(articles).estimates.expected, Outlets.of(articles, vocabulary)
        merits = [
            (-own, -(article.published_at or 0), len(article.url), article.url)
            for article, own in zip(articles, shares.tolist(), strict=True)
        ]
        return cls(
            list(articles),
            np.array([article.key for article in articles], dtype=np.int64),
            outlook.at - np.array([article.published_at or outlook.at for article in articles], dtype=np.int64),
            mentions,
            shares,
            np.array(sorted(range(len(merits)), key=merits.__getitem__), dtype=int),
            outlets,
            _phrases(articles, mentions),
            _traits(articles, mentions.compact(), outlets),
        )


def _phrases(articles: Sequence[Article], mentions: Mentions) -> Phrases:
    """Names count in full, so that "Donald Trump" finds an article that says "Trump"."""
    names, texts = mentions.vocabulary.names["entity"], []
    for place, article in enumerate(articles):
        named = [names[column] for column in sorted(row(mentions.matrix, place)[0].tolist()) if column < len(names)]
        texts.append([article.title, article.summary or "", (article.topic or "").upper(), *named])
    return Phrases.of(texts)


def _traits(articles: Sequence[Article], mentions: Mentions, outlets: Outlets) -> csr_array:
    subjects = scale_columns(mentions.matrix, mentions.vocabulary.mask(["entity", "hashtag"]))
    subjects += mentions.vocabulary.mentioning("word", [words_of(article.title) for article in articles])
    sources = incidence(np.arange(len(articles)), outlets.of_article, (len(articles), len(articles)))
    return csr_array(hstack([sources, subjects], format="csr"))
