"""The properties, languages and directions in which a master says things, learned from its own triples."""

import uuid
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence

from ontokom_kg.config import Config
from ontokom_kg.graph import names
from ontokom_kg.graph.files.patch.layout import commonest, split
from ontokom_kg.graph.names import DCT, OBO, OIO, OWL, RDF, RDFS, SKOS, XL, XSD, digest
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.read.links import Convention
from ontokom_kg.graph.statements import Value
from ontokom_kg.graph.write.identifiers import UUID
from ontokom_kg.store.terms import STRING, Literal, Term, Triple, is_iri

TYPES = (SKOS.Concept, OWL.Class, RDFS.Class)
PLACING = (SKOS.broader, SKOS.narrower, SKOS.topConceptOf, SKOS.hasTopConcept)
IN_XL = {SKOS.prefLabel: XL.prefLabel, SKOS.altLabel: XL.altLabel, SKOS.hiddenLabel: XL.hiddenLabel}
IN_OBO = {SKOS.scopeNote: RDFS.comment, SKOS.example: OBO.IAO_0000112}
# A property that is better for the job wins over the commonest if it has this share of that one's uses.
ENOUGH = 0.2


class HouseStyle:
    """Says in the master's own way what we hold in SKOS and RDFS.

    `language` is that of our untagged texts, and of the master's.
    """

    def __init__(self, triples: Iterable[Triple], config: Config, language: str) -> None:
        self._config, self._language = config, language
        self._values: dict[str, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
        for subject, predicate, value in triples:
            self._values[predicate][subject].append(value)
        self._members = {
            kind: {s for s, types in self._values[RDF.type].items() if kind in types and is_iri(s)} for kind in TYPES
        }
        linked = (self._values[link] for link in (SKOS.broader, SKOS.narrower, RDFS.subClassOf))
        self.concepts = set(filter(is_iri, set().union(*self._members.values(), *linked)))
        self.is_obo = 2 * sum(iri.startswith(OBO.iri) for iri in self.concepts) > len(self.concepts)
        self.is_obo |= self._uses(OIO.id) > 0
        self._forms: dict[str, Counter[tuple[str | None, str]]] = {}
        self._convention = Convention.of(Facts({name: self._pairs(name) for name in (*PLACING, SKOS.related)}, {}))

        self._labels = self._label_properties()
        definition = OBO.IAO_0000115 if self.is_obo else SKOS.definition
        self._definition = self._best((*config.definition_properties, *names.DEFINITIONS)) or definition
        if self.is_obo and self._definition == RDFS.comment:
            self._definition = definition
        synonym = OIO.hasExactSynonym if self.is_obo else SKOS.altLabel
        self._synonyms = [self._best(names.SYNONYMS) or synonym]
        if XL.prefLabel in self._labels:
            self._synonyms = [XL.altLabel, SKOS.altLabel] if SKOS.prefLabel in self._labels else [XL.altLabel]

    def values(self, subject: str, predicate: str) -> list[Term]:
        return self._values[predicate].get(subject, [])

    def concept(self, iri: str, description: Collection[tuple[str, Term]], ancestors: Sequence[str]) -> list[Triple]:
        """A new concept's triples. It joins the schemes of the first of its `ancestors` that the master has."""
        is_class = (RDF.type, OWL.Class) in description or (RDF.type, RDFS.Class) in description
        model = next((ancestor for ancestor in ancestors if ancestor in self.concepts), "")
        triples: list[Triple] = [(iri, RDF.type, kind) for kind in self._types(is_class, model)]
        for predicate, value in description:
            if isinstance(value, Literal):
                triples += self.text(iri, predicate, value, is_class)
            elif predicate not in (RDF.type, SKOS.inScheme):
                triples.append((iri, predicate, value))
        named = [value for predicate, value in description if predicate == SKOS.inScheme and value != names.SCHEME]
        if 2 * self._uses(SKOS.inScheme) > len(self._members[SKOS.Concept]):
            named = named or self.values(model, SKOS.inScheme) or [s for s in ancestors if self._is_scheme(s)]
        triples += [(iri, SKOS.inScheme, scheme) for scheme in named]
        triples += [(iri, OIO.hasOBONamespace, name) for name in self.values(model, OIO.hasOBONamespace)]
        return list(dict.fromkeys(triples))

    def text(self, concept: str, predicate: str, text: Literal, is_class: bool = False) -> list[Triple]:
        """A label, synonym, definition or note of a concept."""
        triples: list[Triple] = []
        for own in self._properties(predicate, is_class):
            spelled = self._spelled(own, text)
            if own not in IN_XL.values():
                triples.append((concept, own, spelled))
            elif not any(spelled in self.values(str(old), XL.literalForm) for old in self.values(concept, own)):
                label = self._label_iri(concept, own, spelled)
                triples += [(concept, own, label), (label, RDF.type, XL.Label), (label, XL.literalForm, spelled)]
        return triples

    def link(self, concept: str, predicate: str, target: Value) -> list[Triple]:
        """A link, in the directions that the master writes."""
        return self._convention.triples((concept, predicate, target))

    def _types(self, is_class: bool, model: str) -> list[Term]:
        """Its kind, and the further types that nearly all of that kind have, such as owl:NamedIndividual."""
        kind = SKOS.Concept
        if is_class:
            kind = RDFS.Class if len(self._members[RDFS.Class]) > len(self._members[OWL.Class]) else OWL.Class
        members = self._members[kind]
        further = [other for other in self.values(model, RDF.type) if other != kind and is_iri(other)]
        return [kind, *(t for t in further if members and all(t in self.values(iri, RDF.type) for iri in members))]

    def _properties(self, predicate: str, is_class: bool) -> list[str]:
        if predicate in (SKOS.prefLabel, RDFS.label):
            return self._labels or [RDFS.label if is_class else SKOS.prefLabel]
        if predicate in names.SYNONYMS:
            return self._synonyms
        if predicate in IN_XL and XL.prefLabel in self._labels:
            return [IN_XL[predicate]]
        if predicate in names.DEFINITIONS and predicate != SKOS.scopeNote:
            return [self._definition]
        if predicate in IN_OBO and self.is_obo and not self._uses(predicate):
            return [IN_OBO[predicate]]
        return [predicate]

    def _label_properties(self) -> list[str]:
        """All that most labelled concepts have, as some masters give each label twice."""
        uses = {name: self._uses(name) for name in (*self._config.label_properties, *names.LABELS)}
        return [name for name, count in uses.items() if 2 * count > max(uses.values())]

    def _best(self, choices: Sequence[str]) -> str:
        # An older OBO file holds a definition or a synonym in a resource, which we do not write.
        uses = {name: self._uses(name) if self._form_counts(name) else 0 for name in choices}
        return next((name for name in choices if uses[name] and uses[name] >= ENOUGH * max(uses.values())), "")

    def _uses(self, predicate: str) -> int:
        return len(self.concepts.intersection(self._values[predicate]))

    def _pairs(self, predicate: str) -> list[tuple[str, Term]]:
        return [(subject, value) for subject, values in self._values[predicate].items() for value in values]

    def _is_scheme(self, iri: str) -> bool:
        return SKOS.ConceptScheme in self.values(iri, RDF.type)

    def _form_counts(self, predicate: str) -> Counter[tuple[str | None, str]]:
        """How often the concepts' texts with this property have each language tag and datatype."""
        if predicate not in self._forms:
            texts = [text for s, values in self._values[predicate].items() if s in self.concepts for text in values]
            if predicate in IN_XL.values():
                texts = [text for label in texts for text in self.values(str(label), XL.literalForm)]
            self._forms[predicate] = Counter(text[1:] for text in texts if isinstance(text, Literal))
        return self._forms[predicate]

    def _spelled(self, predicate: str, text: Literal) -> Literal:
        """The text with the tag or datatype that the master gives such a text in that language."""
        if text.datatype != STRING:
            return text
        if predicate in (SKOS.notation, DCT.source):
            # A datatype of XSD might not fit the text.
            forms = self._form_counts(predicate).elements()
            datatype = commonest((kind for _, kind in forms), STRING)
            return Literal(text.value, None, STRING if datatype.startswith(XSD.iri) else datatype)
        tag = text.language and text.language.lower()
        for model in (predicate, *self._labels):
            tags = [other for other, _ in self._form_counts(model).elements() if self._base(other) == self._base(tag)]
            if tags:
                return Literal(text.value, tag if tag in tags and "-" in str(tag) else commonest(tags, None))
        return Literal(text.value, tag)

    def _base(self, tag: str | None) -> str:
        return (tag or self._language).lower().partition("-")[0]

    def _label_iri(self, concept: str, predicate: str, text: Literal) -> str:
        """The same for the same label, so that it is never added twice."""
        key = digest(concept, predicate, text.value, text.language or "", size=32)
        labels = [split(label) for label in self._values[XL.literalForm] if is_iri(label)]
        namespace = commonest((start for start, _ in labels), split(concept)[0])
        if commonest((bool(UUID.fullmatch(name)) for _, name in labels), False):
            return namespace + str(uuid.uuid5(uuid.NAMESPACE_URL, key))
        return namespace + "_".join(filter(None, ["xl", text.language, key[:12]]))
