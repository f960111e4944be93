"""Takes deleted and expired texts out of the derived files."""

import numpy as np

from profiles.arrays import distinct
from recommender.home import DERIVED_FILES, Home
from recommender.pipeline.enrichment import Enricher
from recommender.snapshots import Slot
from recommender.store import Store

_HOLDING_WORDS = ("tokens", "text-models", "concepts", "snapshots", "past-snapshots")


def forget_erased_texts(home: Home, store: Store, just_published: Slot, enricher: Enricher) -> None:
    """Call it after a refresh, with the refresh lock held."""
    marks, erasures = home.derived("marks"), store.erasures()
    if (marks.read("erasures", int) or 0) == erasures:
        return
    in_use = enricher.keep_only(distinct(np.fromiter(store.text_digests(), dtype=np.int64)))
    in_use.append(just_published.folder.file(just_published.name))
    for folder in _HOLDING_WORDS:
        for file in home.derived(folder).path.rglob("*"):
            is_in_use = file.match(DERIVED_FILES) and (file in in_use or file.parent in in_use)
            if file.is_file() and not is_in_use:
                file.unlink()
    marks.write("erasures", erasures)
