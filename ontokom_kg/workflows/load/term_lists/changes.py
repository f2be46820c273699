"""The change that adds a list's new terms, updates those that came before, and links each to its typed parents."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ontokom_kg.errors import InputError
from ontokom_kg.graph.files.sheets.entries import Entry, Outside, Text, is_global, names_in
from ontokom_kg.graph.files.sheets.headings import Role
from ontokom_kg.graph.names import RDF, digest, folded, local_name, mint, spelling
from ontokom_kg.suggestions.kinds import kind_of
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.workflows import wording
from ontokom_kg.workflows.load.term_lists import language
from ontokom_kg.workflows.load.term_lists.identifiers import Prefixes, expander
from ontokom_kg.workflows.load.term_lists.links import typed_links
from ontokom_kg.workflows.load.term_lists.matching import Catalogue
from ontokom_kg.workflows.load.term_lists.reading import Listed
from ontokom_kg.workflows.load.term_lists.texts import described_terms

SHORTEST_NAME = 4  # letters, from which a parent in other capitals is still found: MAMMAL, but not CO


def adding(now: Snapshot, lists: Sequence[Listed], person: str, prefixes: Prefixes) -> tuple[Change, list[str]]:
    """The change, and notes on each term or parent that is not simply added."""
    plan = _Plan(now, prefixes)
    for listed in lists:
        plan.identify(listed)
    for listed in lists:  # a parent may stand in a later list
        plan.link(listed)
    terms, notes = described_terms(plan.catalogue, plan.texts)
    suggestions = []
    for child, parents in plan.parents.items():
        records, remarks = typed_links(plan.catalogue, child, parents, plan.twins.get(child, ""), person)
        suggestions += records
        notes += remarks
    # A run that is no review changes no decided record, so each makes way for its successor first.
    dropped = [old for s in suggestions if (old := now.ledger.same(s)) and old.accepted]
    change = Change("load", suggestions, dropped, terms, identifiers=plan.identifiers, person=person)
    return change, list(dict.fromkeys(plan.notes + notes))


class _Plan:
    """The concept for each entry, and for each parent that it names."""

    def __init__(self, now: Snapshot, prefixes: Prefixes) -> None:
        self.now, self.catalogue, self.notes = now, Catalogue(now), list[str]()
        self.iris: dict[Entry, str] = {}  # an entry that is left out has none
        self.texts: dict[str, list[Text]] = defaultdict(list)  # of our terms
        self.parents: dict[str, dict[str, str]] = defaultdict(dict)  # by child, each with the place that names it
        self.twins: dict[str, str] = {}  # the concept that a new term may be again
        self.identifiers: dict[str, str] = {}  # that a list now gives to terms which came without
        self._expand = expander(now.concepts, prefixes)
        self._given = {term: final for final, term in now.ledger.identifiers.items()}
        discards = [s for s in now.ledger if s.has_erased]
        self._discarded = {spelling(s.label): s for s in discards}
        typed = (subject for subject, _ in now.facts.pairs(RDF.type))
        self._used = {*typed, *now.ledger.former, *now.ledger.identifiers, *(s.concept for s in discards)}

    def identify(self, listed: Listed) -> None:
        """Finds or makes each entry's concept."""
        entries = {entry: self._tagged(entry, listed) for entry in listed.entries}
        self._check_language(listed)
        known = {tagged: iri for tagged in entries.values() if (iri := self._by_identifier(tagged))}
        rest = [tagged for tagged in entries.values() if tagged not in known]
        known |= self.catalogue.namesakes(rest, taken=set(known.values()))
        for entry, tagged in entries.items():
            if entry.retired:
                self.notes.append(f'{entry.place}: the list marks "{entry.label}" as retired. Not added or changed.')
            elif iri := self._again(tagged, known[tagged]) if tagged in known else self._new(tagged):
                self.iris[entry] = iri
        # Entered only now, since a term may well be the synonym of another in its own list.
        for entry, tagged in entries.items():
            if self.iris.get(entry) in self.texts:
                self.catalogue.add(self.iris[entry], tagged)
        if unkept := next((e for e in listed.entries if e.identifier and not self._expand(e.identifier)), None):
            self.notes.append(
                f'{listed.name}: identifiers such as "{unkept.identifier}" only link the rows. To keep them, give '
                "IRIs, declare their prefix in a row such as PREFIX,ex,https://example.org/ or call the column `code`."
            )

    def link(self, listed: Listed) -> None:
        for entry in (entry for entry in listed.entries if entry in self.iris):
            iri = self.iris[entry]
            for parent in entry.parents:
                for target in self._named(parent, entry, listed, "parent"):
                    self.parents[iri].setdefault(target, entry.place)
            for child in entry.children:
                for concept in self._named(child, entry, listed, "child"):
                    self.parents[concept].setdefault(iri, entry.place)

    def _tagged(self, entry: Entry, listed: Listed) -> Entry:
        """A copy in which each text has its language."""
        tag = listed.language or self.now.tag
        texts = [
            text if text.language or text.role is Role.NOTATION else text._replace(language=tag) for text in entry.texts
        ]
        return replace(entry, texts=texts)

    def _check_language(self, listed: Listed) -> None:
        in_use = listed.language.partition("-")[0] or self.now.language
        labels = [t.value for entry in listed.entries for t in entry.texts if t.role is Role.LABEL and not t.language]
        if other := language.likelier(labels, in_use):
            self.notes.append(
                f'{listed.name} was read in the language "{in_use}", but looks like "{other}". '
                f"If it is, give --language {other}: terms are placed worse in the wrong language."
            )

    def _by_identifier(self, entry: Entry) -> str:
        """The concept that has the entry's identifier, or that `apply` made of it and an editor has renamed."""
        iri = self._expand(entry.identifier)
        if not iri:
            label = self.catalogue.main_label(entry)
            final = self._given.get(mint(self.now.config.namespace, label.value), "")
            is_renamed = final in self.now.concepts and folded(self.now.label(final)) != folded(label.value)
            return final if is_renamed and not self.catalogue.called(label, Role.LABEL) else ""
        if owner := self._owner(iri):
            if not self.catalogue.resembles(entry, owner):
                raise InputError(
                    f'{entry.place} gives "{entry.label}" the identifier {entry.identifier}, which belongs to '
                    f"{self.catalogue.described(owner)}. Give it another, or none."
                )
        elif iri in self._used and not self._had(entry, iri):
            raise InputError(
                f'{entry.place} gives "{entry.label}" the identifier {entry.identifier}, which is or was in use. '
                "Give it another, or none."
            )
        return owner

    def _had(self, entry: Entry, iri: str) -> bool:
        """Whether the identifier was last this very term's, which has since been discarded or undone."""
        now, label = self.now, self.catalogue.main_label(entry).value
        was_given = now.ledger.identifiers.get(iri) == now.new_iri(label)
        return was_given or spelling(label) in self._discarded

    def _owner(self, iri: str) -> str:
        for candidate in (iri, self.now.ledger.identifiers.get(iri, ""), self.identifiers.get(iri, "")):
            if candidate in self.catalogue.added or (
                candidate in self.now.concepts and candidate not in self.now.proposed
            ):
                return candidate
        return ""

    def _again(self, entry: Entry, iri: str) -> str:
        """An entry that is a concept already."""
        catalogue, wanted = self.catalogue, self._expand(entry.identifier)
        if not catalogue.is_ours(iri):
            label = catalogue.main_label(entry).value or entry.identifier
            self.notes.append(
                f'{entry.place}: the vocabulary already has "{label}", as {catalogue.described(iri)}. Not added.'
            )
            if lacking := [name for name in entry.values(Role.SYNONYM) if iri not in dict(catalogue.look_alikes(name))]:
                self.notes.append(
                    f'{entry.place}: "{label}" did not get the synonyms {wording.some_of(lacking)}. '
                    "To add one, list it as a term of its own, and merge it."
                )
            return iri
        if wanted and self._owner(wanted) != iri:
            if iri in self._given or not iri.startswith(mint(self.now.config.namespace, catalogue.label(iri))):
                return self._new(entry)  # two identifiers tell two terms apart
            self.identifiers[wanted] = iri
        self.texts[iri] += entry.texts
        return iri

    def _new(self, entry: Entry) -> str:
        """The IRI for an entry that no concept has as its label; "" if it is left out."""
        catalogue, label = self.catalogue, self.catalogue.main_label(entry)
        wanted, start = self._expand(entry.identifier), f'{entry.place}: "{label.value}"'
        if not label.value:
            raise InputError(
                f"{entry.place} has no term, and no concept has its identifier. Fill it in, or delete the row."
            )
        if verdict := self._discarded.get(spelling(label.value)):
            words = kind_of(verdict).words(self.now, verdict)
            self.notes.append(f'{entry.place}: by a review, "{label.value}" was {words}. Not added.')
            return ""
        twin, synonym = next(iter(catalogue.called(label, Role.SYNONYM).items()), ("", ""))
        if twin and not (entry.parents or wanted or catalogue.called(label, Role.LABEL)):
            self.notes.append(
                f'{entry.place}: the vocabulary already has "{label.value}", as the synonym "{synonym}" of '
                f"{catalogue.described(twin)}. Not added. To ask for a concept of its own, give it a parent."
            )
            return twin
        iri = self.now.ledger.identifiers.get(wanted, wanted) or self._free_iri(label.value, entry.place)
        if twin and entry.parents:
            self.twins[iri] = twin
            self.notes.append(
                f'{start} is also the synonym "{synonym}" of {catalogue.described(twin)}. Added, and held for review.'
            )
        elif alike := catalogue.look_alikes(label.value):
            other, text = alike[0]
            self.notes.append(
                f'{start} looks like the {text.role} "{text.value}" of {catalogue.described(other)}. '
                "Added as a concept of its own."
            )
        catalogue.added[iri] = entry
        self.texts[iri] += entry.texts
        return iri

    def _free_iri(self, label: str, place: str) -> str:
        """The label's own IRI or, where "CO" or another "Other" has that, one with a digest after it."""
        iri = first = self.now.new_iri(label)
        while self._owner(iri) or (iri in self._given and self._given[iri] in self.now.concepts):
            iri = f"{first}_{digest(iri, label, place, size=8)}"
        return iri

    def _named(self, target: Entry | Outside, entry: Entry, listed: Listed, relative: str) -> list[str]:
        """The concepts that a cell names as a parent or a child."""
        if isinstance(target, Entry):
            if target not in self.iris:
                self.notes.append(f'{entry.place}: left out the {relative} "{target.label}", which was not added.')
            return [self.iris[target]] if target in self.iris else []
        names = names_in(target.name, lambda name: bool(self.catalogue.look_alikes(name)))
        found = (self._outside(Outside(name, target.is_label), entry, listed, relative) for name in names)
        return list(filter(None, found))

    def _outside(self, target: Outside, entry: Entry, listed: Listed, relative: str) -> str:
        name, catalogue = target.name, self.catalogue
        if iri := self._owner(self._expand(name)):
            return iri
        if (found := catalogue.find(name, entry.place)) and (
            len(name) >= SHORTEST_NAME or spelling(found[1].value) == spelling(name)
        ):
            iri, text = found
            if text.role is not Role.LABEL or spelling(text.value) != spelling(name):
                self.notes.append(
                    f'{entry.place}: took the {relative} "{name}" for {catalogue.described(iri)}, '
                    f'by its {text.role} "{text.value}".'
                )
            return iri
        # A number in a list with its own numbering says nothing about the vocabulary.
        if not target.is_label and (not entry.identifier or is_global(entry.identifier)):
            coded = [iri for iri, notations in catalogue.notations.items() if name in notations]
            coded = coded or [iri for iri in self.now.concepts if local_name(iri) == name]
            if len(coded) == 1:
                return coded[0]
        if not target.is_label:
            self.notes.append(f'{entry.place}: left out the {relative} "{name}", which names no one concept.')
            return ""
        added = self._tagged(Entry(entry.place, texts=[Text(Role.LABEL, name)]), listed)
        if iri := self._new(added):
            catalogue.add(iri, added)
            self.notes.append(f'{entry.place}: added the {relative} "{name}" too, which was nowhere else.')
        return iri
