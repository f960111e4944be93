"""Makes a caller's own articles ready to rank, without storing them."""

from collections.abc import Sequence

from profiles.concepts import Mentions
from profiles.text.tokens import Text
from recommender.pipeline.language import Language
from recommender.records import Article
from recommender.snapshots import Pool, Snapshot


def pool_of(articles: Sequence[Article], snapshot: Snapshot) -> Pool:
    mentions = Mentions.of([])
    if articles:
        tokens = Language.of(snapshot.settings).tokenize([Text(article.text) for article in articles])
        mentions = snapshot.text_model.mentions(tokens)
    return Pool.of(articles, mentions, snapshot.outlook)
