"""Makes a caller's own articles ready to rank, without storing them."""

from collections.abc import Sequence

import msgspec

from profiles.arrays import row
from profiles.concepts import Mentions
from profiles.text.tokens import Text
from recommender.pipeline.language import Language
from recommender.pools import Pool
from recommender.records import Article
from recommender.snapshots import Snapshot


def pool_of(articles: Sequence[Article], snapshot: Snapshot) -> Pool:
    mentions = Mentions.of([])
    if articles:
        tokens = Language.of(snapshot.settings).tokenize([Text(article.text) for article in articles])
        mentions = snapshot.corrections.applied_to(snapshot.text_model.mentions(tokens))
    return Pool.of(
        _no_younger_than_their_shares(articles, snapshot), mentions, snapshot.outlook, snapshot.audience.vocabulary
    )


def _no_younger_than_their_shares(articles: Sequence[Article], snapshot: Snapshot) -> list[Article]:
    """A page that turns up again, perhaps at another address, is not news again."""
    share_ages = snapshot.catalogue.share_ages[snapshot.catalogue.places([article.key for article in articles])]
    first_shared = (snapshot.at - int(row(share_ages, place)[1].max(initial=0)) for place in range(len(articles)))
    return [
        msgspec.structs.replace(article, published_at=first)
        if first < min(article.published_at or snapshot.at, snapshot.at)
        else article
        for article, first in zip(articles, first_shared, strict=True)
    ]
