"""All that is stored of one reader, apart from the hashes of their password and tokens."""

from typing import Any

from recommender import times
from recommender.accounts import Account
from recommender.records import exported
from recommender.store import Store
from recommender.store.articles import END_OF_TIME


def personal_data(store: Store, account: Account) -> dict[str, Any]:
    with store.reading():
        upload = store.uploads.of(account)
        credentials = store.credentials.of(account, times.now(), "session", "api", "feed")
        return {
            "name": account.name,
            "created_at": times.iso(account.created_at),
            "administrator": account.is_administrator,
            "author": account.author,
            "d": account.d,
            "handles": [{"kind": one.kind, "address": one.address} for one in store.sources.all(account.number)],
            "last_upload": upload and {"name": upload.name, "outcome": upload.outcome},
            "tokens": [
                {"kind": one.kind, "label": one.label, "created_at": times.iso(one.created_at)} for one in credentials
            ],
            "feedback": [exported(piece) for _, piece in store.feedback.of([account.key], END_OF_TIME)[account.key]],
            "posts": [exported(post) for post in store.own_posts.of(account)],
            "impressions": list(store.showings.impressions(account)),
        }
