"""What a run wants to write, and the terms that it can add."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ontokom_kg.graph.edits import NO_EDIT, Edit
from ontokom_kg.graph.names import DCT, DEFINITIONS, OWL, RDF, RDFS, SKOS, SYNONYMS, XL, folded, mint
from ontokom_kg.graph.read.links import grouped
from ontokom_kg.store.terms import Literal, Triple
from ontokom_kg.suggestions.record import Suggestion, Term
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.types import Concept

BY_PEOPLE = ("review", "undo")


@dataclass(frozen=True)
class Change:
    kind: str  # "enrich", "reconcile", "review", "undo", "load", "apply", "export", "learn" or "categorize"
    suggestions: Sequence[Suggestion] = ()  # each replaces the record of its key; an accepted one takes effect
    dropped: Sequence[Suggestion] = ()  # records to forget
    terms: Mapping[str, Term | None] = field(default_factory=dict)  # each replaces its IRI's; None erases it
    edit: Edit = NO_EDIT
    identifiers: Mapping[str, str] = field(default_factory=dict)  # new IRIs, each with the term that gets it
    loaded: Sequence[str] = ()
    replaced: Sequence[str] = ()
    file: str = ""
    model: str = ""
    person: str = ""
    threshold: float | None = None
    undoes: str = ""

    @property
    def is_far_reaching(self) -> bool:
        """Whether it is more than records of suggestions and terms."""
        patches_file = self.kind == "apply" and self.file
        return bool(self.edit or self.identifiers or self.loaded or self.undoes or patches_file)


def minted(now: Snapshot, concepts: Iterable[Concept], as_classes: bool | None = None) -> dict[str, Term | None]:
    """Terms for those of the concepts that the vocabulary lacks. They are classes if its concepts are."""
    is_class = now.is_owl if as_classes is None else as_classes
    kind = OWL.Class if is_class else SKOS.Concept
    label, definition, synonym = text_properties(now, is_class)
    terms: dict[str, Term | None] = {}
    for concept in concepts:
        iri = concept.iri
        if iri in now.concepts and iri not in now.proposed:
            continue
        texts = [(label, concept.label), (definition, concept.definition), (SKOS.example, concept.example)]
        texts += [(synonym, text) for text in concept.synonyms]
        triples: set[Triple] = {(iri, RDF.type, kind)}
        triples.update((iri, name, Literal(text, now.tag or None)) for name, text in texts if text)
        if concept.source:
            triples.add((iri, DCT.source, Literal(concept.source)))
        if now.config.scheme:
            triples.add((iri, SKOS.inScheme, now.config.scheme))
        namesakes = tuple(other for other in now.by_name.get(folded(concept.label), ()) if other != iri)
        term = now.ledger.terms.get(iri) or Term(iri, namesakes=namesakes)
        terms[iri] = term._replace(triples=frozenset(triples), changed_in="")
    return terms


def text_properties(now: Snapshot, is_class: bool) -> tuple[str, str, str]:
    """The properties for a new term's label, definition and synonyms."""
    definition = _usual(now, [name for name in DEFINITIONS if name not in (SKOS.scopeNote, RDFS.comment)])
    synonym = _usual(now, [name for name in SYNONYMS if name != XL.altLabel])
    return RDFS.label if is_class else SKOS.prefLabel, definition, synonym


def _usual(now: Snapshot, properties: Sequence[str]) -> str:
    """The one that the vocabulary uses most; the first if it uses none."""
    return Counter({name: len(now.facts.user.get(name, ())) for name in properties}).most_common(1)[0][0]


def proposed(now: Snapshot, needs: Mapping[Concept, float]) -> dict[str, Term | None]:
    """Proposals for those of the concepts that the vocabulary lacks, each with how much."""
    return {
        concept.iri: Term(concept.iri, proposal=concept, need=need)
        for concept, need in needs.items()
        if concept.iri not in now.concepts
    }


def categorized(now: Snapshot, members: Mapping[str, Sequence[str]]) -> dict[str, Term | None]:
    """Categories with these names and members, in place of all that there are."""
    iris = {name: mint(now.config.namespace + "category_", name) for name in members}
    wanted = grouped((iris[name], member) for name in members for member in members[name])
    if not members or wanted == grouped((category, member) for member, category in now.category_of.items()):
        return {}
    terms: dict[str, Term | None] = dict.fromkeys(now.categories)
    for name, iri in iris.items():
        triples: set[Triple] = {(iri, RDF.type, SKOS.Collection), (iri, SKOS.prefLabel, Literal(name, now.tag or None))}
        terms[iri] = Term(iri, frozenset(triples.union((iri, SKOS.member, member) for member in members[name])))
    return terms
