"""What a person has put right in the concepts that were found."""

from dataclasses import dataclass, field

import numpy as np

from profiles.arrays import incidence
from profiles.concepts import KINDS, Concept, Mentions, Vocabulary


def folded(name: str) -> str:
    """Names are compared without case, spaces and "#", so that Follow Friday is #followfriday too."""
    return "".join(name.casefold().removeprefix("#").split())


@dataclass(frozen=True)
class Corrections:
    blocked: frozenset[str] = frozenset()
    """Folded names, which are dropped from every kind of concept."""
    merged: dict[str, str] = field(default_factory=dict)
    """From an entity's folded name to the name that it counts under. Following these must not lead in a circle."""

    def final_name(self, entity: str) -> str:
        while (later := self.merged.get(folded(entity))) is not None:
            entity = later
        return entity

    def applied_to(self, mentions: Mentions) -> Mentions:
        if not (self.blocked or self.merged):
            return mentions
        before, concerned = mentions.vocabulary, self.blocked | self.merged.keys()
        names = {
            kind: [self._name_for(Concept(kind, name)) if folded(name) in concerned else name for name in own]
            for kind, own in before.names.items()
        }
        after = Vocabulary.of({kind: filter(None, own) for kind, own in names.items()})
        columns = np.concatenate([after.find(kind, names[kind]) for kind in KINDS])
        kept = np.flatnonzero(columns >= 0)
        return Mentions(after, mentions.matrix @ incidence(kept, columns[kept], (len(before), len(after))))

    def _name_for(self, concept: Concept) -> str:
        """Empty if it is dropped."""
        name = self.final_name(concept.name) if concept.kind == "entity" else concept.name
        return "" if {folded(concept.name), folded(name)} & self.blocked else name
