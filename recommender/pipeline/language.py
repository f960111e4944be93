"""Which spaCy pipeline reads the texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Self

from profiles.text.tokens import Text, Tokens
from recommender.errors import TrendweaveError
from recommender.settings import SnapshotSettings

if TYPE_CHECKING:
    from spacy.language import Language as Pipeline

MOST_STRINGS = 500_000  # spaCy forgets none, so a long-lived process loads it afresh now and then
_NOT_FOR_ENTITIES = ["attribute_ruler", "lemmatizer", "morphologizer", "parser", "senter", "tagger"]


@dataclass(frozen=True)
class Language:
    code: str
    trained_pipeline: str

    @classmethod
    def of(cls, settings: SnapshotSettings) -> Self:
        return cls(settings.language, settings.spacy_pipeline)

    def tokenize(self, texts: Sequence[Text]) -> Tokens:
        from profiles.text.tokenizer import tokenize  # spaCy is slow to import, and often not needed

        if len(self.load().vocab.strings) > MOST_STRINGS:
            _load.cache_clear()
        return tokenize(texts, self.load())

    def load(self) -> "Pipeline":
        return _load(self)


def check_loadable(current: SnapshotSettings, wanted: SnapshotSettings) -> None:
    """Refuse now what would fail every refresh."""
    if Language.of(wanted) != Language.of(current):
        Language.of(wanted).load()


@lru_cache(maxsize=1)
def _load(language: Language) -> "Pipeline":
    import spacy
    from spacy.tokenizer import Tokenizer

    try:
        if language.trained_pipeline:
            nlp = spacy.load(language.trained_pipeline, exclude=_NOT_FOR_ENTITIES)
        else:
            nlp = spacy.blank(language.code)
    except (OSError, ImportError, ValueError) as error:
        wanted = (
            f"pipeline {language.trained_pipeline!r}" if language.trained_pipeline else f"language {language.code!r}"
        )
        hint = "" if language.trained_pipeline else "It takes a code such as en or de. "
        raise TrendweaveError(f"spaCy cannot load the {wanted}. {hint}{str(error).splitlines()[0]}") from error
    if isinstance(nlp.tokenizer, Tokenizer):
        nlp.tokenizer.max_cache_size = MOST_STRINGS  # twice as fast as with the default 10,000
        nlp.tokenizer.url_match = None  # links are taken out beforehand
    return nlp
