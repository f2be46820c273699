"""Says which concept of the vocabulary a listed term is, if any."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import attrgetter

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files.sheets.entries import Entry, Text
from ontokom_kg.graph.files.sheets.headings import Role
from ontokom_kg.graph.names import LABELS, SKOS, SYNONYMS, folded, spelling
from ontokom_kg.store.terms import Literal
from ontokom_kg.suggestions.record import LISTED
from ontokom_kg.suggestions.snapshot import Snapshot


@dataclass
class Traits:
    """What tells apart two concepts of one label."""

    definitions: set[str] = field(default_factory=set)
    notations: set[str] = field(default_factory=set)
    parents: set[str] = field(default_factory=set)  # their folded labels

    @classmethod
    def of(cls, entry: Entry) -> "Traits":
        names = (parent.label if isinstance(parent, Entry) else parent.name for parent in entry.parents)
        return cls(set(entry.values(Role.DEFINITION)), set(entry.values(Role.NOTATION)), set(map(folded, names)))


class Catalogue:
    """The names of the vocabulary's concepts in every language, and of the terms that this load adds."""

    def __init__(self, now: Snapshot) -> None:
        self.now = now
        self.added: dict[str, Entry] = {}
        self.notations: dict[str, set[str]] = defaultdict(set)
        self._names: dict[str, dict[tuple[str, Text], None]] = defaultdict(dict)  # by their folded text
        for iri, concept in now.concepts.items():
            if iri not in now.proposed and concept.label:
                self._enter(iri, Text(Role.LABEL, concept.label, now.language))
                for synonym in concept.synonyms:
                    self._enter(iri, Text(Role.SYNONYM, synonym, now.language))
        for role, properties in ((Role.LABEL, LABELS), (Role.SYNONYM, SYNONYMS)):
            for iri, text in now.facts.pairs(*properties):
                if iri in now.concepts and type(text) is Literal and self._base(text.language or "") != now.language:
                    self._enter(iri, Text(role, text.value, text.language or ""))
        for iri, notation in now.facts.pairs(SKOS.notation):
            if iri in now.concepts:
                self.notations[iri].add(str(notation))

    def add(self, iri: str, entry: Entry) -> None:
        if iri not in self.now.concepts or iri in self.now.proposed:
            self.added.setdefault(iri, entry)
        self.notations[iri].update(entry.values(Role.NOTATION))
        for text in entry.texts:
            if text.role in (Role.LABEL, Role.SYNONYM):
                self._enter(iri, text)

    def is_ours(self, iri: str) -> bool:
        return iri in self.added or iri in self.now.terms

    def label(self, iri: str) -> str:
        return self.added[iri].label if iri in self.added else self.now.label(iri)

    def described(self, iri: str) -> str:
        return f'"{self.label(iri)}" <{iri}>' + (", which is deprecated" if iri in self.now.retired else "")

    def look_alikes(self, name: str) -> list[tuple[str, Text]]:
        """The concepts with a label or synonym that differs from the name by letter case at most. Live ones first."""
        return sorted(self._names.get(folded(name), ()), key=lambda pair: pair[0] in self.now.retired)

    def called(self, name: Text, role: Role) -> dict[str, str]:
        """The concepts that have the name as a label, or as a synonym, each with its own spelling."""
        return {
            iri: text.value
            for iri, text in self.look_alikes(name.value)
            if text.role is role and spelling(text.value) == spelling(name.value)
            if self._base(text.language) == self._base(name.language)
        }

    def main_label(self, entry: Entry) -> Text:
        labels = [text for text in entry.texts if text.role is Role.LABEL] or [Text(Role.LABEL, "")]
        return min(labels, key=lambda text: self._base(text.language) != self.now.language)

    def namesakes(self, entries: Sequence[Entry], taken: set[str]) -> dict[Entry, str]:
        """The concept that each entry is again. No two entries of a list are the same one: the better fit wins."""
        labels = {entry: self.main_label(entry) for entry in entries}
        called = {label: self.called(label, Role.LABEL) for label in set(labels.values())}
        traits = {iri: self._traits(iri) for concepts in called.values() for iri in concepts}
        found: dict[Entry, str] = {}
        # A classification can have thousands of "Other", so those are not each compared with each.
        for marks in (attrgetter("notations"), attrgetter("parents"), lambda _: {""}):
            index = defaultdict(list)
            for label, concepts in called.items():
                for iri in concepts.keys() - taken:
                    for mark in marks(traits[iri]):
                        index[label, mark].append(iri)
            fits = []
            for position, entry in enumerate(entry for entry in entries if entry not in found):
                label, mine = labels[entry], Traits.of(entry)
                for iri in {iri for mark in marks(mine) for iri in index[label, mark]}:
                    theirs, is_exact = traits[iri], called[label][iri] == label.value
                    if not self._are_told_apart(mine, theirs, iri, is_exact):
                        shared = (mine.parents & theirs.parents, mine.definitions & theirs.definitions)
                        fits.append(
                            ((is_exact, *map(bool, shared), iri not in self.now.retired), -position, iri, entry)
                        )
            for *_, iri, entry in sorted(fits, key=lambda fit: fit[:3], reverse=True):
                if entry not in found and iri not in taken:
                    found[entry] = iri
                    taken.add(iri)
        return found

    def resembles(self, entry: Entry, iri: str) -> bool:
        """Whether the two share a name or a definition, or one of them has no label to compare."""
        names = (*entry.values(Role.LABEL), *entry.values(Role.SYNONYM))
        if any(other == iri for name in names for other, _ in self._names.get(folded(name), ())):
            return True
        is_bare = not entry.label or iri in self.now.stubs
        return is_bare or not self._traits(iri).definitions.isdisjoint(entry.values(Role.DEFINITION))

    def find(self, name: str, place: str) -> tuple[str, Text] | None:
        """The concept that a cell means by a name: the one with that very label, or else the nearest."""

        def distance(pair: tuple[str, Text]) -> tuple[bool, ...]:
            iri, text = pair
            is_foreign = self._base(text.language) != self.now.language
            is_respelled = spelling(text.value) != spelling(name)
            return is_respelled, iri in self.now.retired, text.role is not Role.LABEL, text.value != name, is_foreign

        pairs = self.look_alikes(name)
        nearest = min(map(distance, pairs), default=None)
        best = dict(pair for pair in pairs if distance(pair) == nearest)
        if len(best) > 1:
            raise InputError(f'{place}: {len(best)} concepts are called "{name}". Give one IRI of: {", ".join(best)}')
        return next(iter(best.items()), None)

    def _are_told_apart(self, mine: Traits, theirs: Traits, iri: str, is_exact: bool) -> bool:
        if mine.parents & theirs.parents:
            return False
        if _differ(mine.notations, theirs.notations):
            return True
        # Two people never word a definition alike, so that of the user's concept proves nothing.
        other_meaning = self.is_ours(iri) and _differ(mine.definitions, theirs.definitions)
        return _differ(mine.parents, theirs.parents) and (other_meaning or not is_exact)

    def _traits(self, iri: str) -> Traits:
        if iri in self.added:
            return Traits.of(self.added[iri])
        now = self.now
        parents = {*now.links.parents.get(iri, ()), *(s.target for s in now.ledger.of(iri) if s.source == LISTED)}
        names = {name for parent in parents for name in (parent, now.label(parent))}
        return Traits({now.concepts[iri].definition} - {""}, self.notations[iri], set(map(folded, names)))

    def _enter(self, iri: str, text: Text) -> None:
        self._names[folded(text.value)][iri, text] = None

    def _base(self, tag: str) -> str:
        return tag.partition("-")[0].lower() or self.now.language


def _differ(mine: set[str], theirs: set[str]) -> bool:
    return bool(mine and theirs) and mine.isdisjoint(theirs)
