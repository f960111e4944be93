"""The one pass of spaCy over a text."""

import html
import re
import unicodedata
from collections.abc import Sequence

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc

from profiles.text.markup import LINK, find_hashtags
from profiles.text.tokens import END, Text, Tokens

_NOT_NAMES = frozenset({"CARDINAL", "DATE", "MONEY", "ORDINAL", "PERCENT", "QUANTITY", "TIME"})
# spaCy takes quadratic time over a long stretch with no space in it.
_LONG_STRETCH = re.compile(r"\S{100}")


def tokenize(texts: Sequence[Text], nlp: Language) -> Tokens:
    """Tokenise one or more texts. If `nlp` recognises entities, they are kept as tags."""
    store = nlp.vocab.strings
    recognises = any("doc.ents" in nlp.get_pipe_meta(name).assigns for name in nlp.pipe_names)
    end = np.array([store.add(END)], dtype=np.uint64)
    pieces, lengths, tags = [], [], []
    for text, doc in zip(texts, nlp.pipe(_tidy(text.body) for text in texts), strict=True):
        pieces += [doc.to_array("ORTH"), end]
        length = len(doc) + 1
        if hashtags := find_hashtags(text.body) if text.hashtags is None else text.hashtags:
            pieces += [np.array([store.add(f"#{tag}") for tag in hashtags], dtype=np.uint64), end]
            length += len(hashtags) + 1
        lengths.append(length)
        if recognises:
            tags += [store.add(tag) for tag in _entity_tags(doc, length)]

    hashes, ids = np.unique(np.concatenate([*pieces, np.array(tags, dtype=np.uint64)]), return_inverse=True)
    words, tag_ids = np.split(ids.astype(np.int32), [sum(lengths)])
    return Tokens(
        strings=[store[key] for key in hashes.tolist()],
        ids=words,
        lengths=np.array(lengths, dtype=np.int32),
        stop_words=frozenset(nlp.Defaults.stop_words),
        tags=tag_ids if recognises else None,
    )


def _tidy(body: str) -> str:
    # A comma keeps the words on either side of a link from joining into one name.
    body = html.unescape(LINK.sub(",", body))
    if not body.isascii():
        body = unicodedata.normalize("NFKC", body).replace("’", "'").replace("‘", "'")
    # That leaves "-" for hyphens within a name, as in "Ocasio-Cortez".
    body = body.replace(" - ", " – ")
    if max(map(len, body.split()), default=0) > 100:
        body = _LONG_STRETCH.sub(r"\g<0> ", body)
    return body


def _entity_tags(doc: Doc, length: int) -> list[str]:
    tags = ["O"] * length
    for entity in doc.ents:
        if entity.label_ not in _NOT_NAMES:
            tags[entity.start : entity.end] = [f"B-{entity.label_}"] + [f"I-{entity.label_}"] * (len(entity) - 1)
    return tags
