"""Statements: triples in which an existential restriction is one value, as it is one line in OBO."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from ontokom_kg.graph.blanks import is_blank
from ontokom_kg.graph.names import OWL, RDF, digest
from ontokom_kg.store.terms import Literal, Term, Triple

# The properties with which a resource names the triple that it annotates.
ANNOTATING = (OWL.annotatedSource, OWL.annotatedProperty, OWL.annotatedTarget)
REIFYING = (RDF.subject, RDF.predicate, RDF.object)
SOURCES = (OWL.annotatedSource, RDF.subject)  # the first of each


class Some(NamedTuple):
    """The class of all that has the relation to some member of the target."""

    relation: str
    target: str

    @property
    def says(self) -> list[tuple[str, str]]:
        """All that its blank node has to say."""
        return [(RDF.type, OWL.Restriction), (OWL.onProperty, self.relation), (OWL.someValuesFrom, self.target)]


Value = Term | Some
Statement = tuple[str, str, Value]


class Annotation(NamedTuple):
    """What an `owl:Axiom` or an `rdf:Statement` says about a statement, such as the source of a link."""

    statement: Statement
    remarks: tuple[tuple[str, Value], ...]
    is_axiom: bool

    @property
    def says(self) -> list[tuple[str, Value]]:
        """All that its node has to say."""
        kind, names = (OWL.Axiom, ANNOTATING) if self.is_axiom else (RDF.Statement, REIFYING)
        return [(RDF.type, kind), *zip(names, self.statement, strict=True), *self.remarks]

    @property
    def statements(self) -> list[Statement]:
        blank = "_:a" + digest(*sorted(map(repr, self.says)))
        return [(blank, predicate, value) for predicate, value in self.says]


def annotations(statements: Collection[Statement]) -> list[Annotation]:
    """The annotations among the statements, in their order."""
    nodes = {subject for subject, predicate, _ in statements if predicate in SOURCES}
    found = []
    for pairs in by_subject(statement for statement in statements if statement[0] in nodes).values():
        says = dict(pairs)
        is_axiom = OWL.annotatedSource in says
        names = ANNOTATING if is_axiom else REIFYING
        typing = RDF.type, OWL.Axiom if is_axiom else RDF.Statement
        remarks = tuple(pair for pair in pairs if pair[0] not in names and pair != typing)
        if remarks and all(name in says for name in names):
            source, predicate, target = (says[name] for name in names)
            found.append(Annotation((str(source), str(predicate), target), remarks, is_axiom))
    return found


def by_subject(statements: Iterable[Statement]) -> dict[str, list[tuple[str, Value]]]:
    says = defaultdict(list)
    for subject, predicate, value in statements:
        says[subject].append((predicate, value))
    return dict(says)


def folded(triples: Collection[Triple]) -> list[Statement]:
    """The statements that the triples make, in their order, with language tags in lower case as parsers give them."""
    restrictions = _restrictions(triples)
    if not restrictions and all(tag.islower() for _, _, o in triples if type(o) is Literal and (tag := o.language)):
        return list(dict.fromkeys(triples))
    return list(dict.fromkeys(_folded(triple, restrictions) for triple in triples if triple[0] not in restrictions))


def unfolded(statements: Iterable[Statement]) -> list[Triple]:
    """The triples of the statements, with a blank node for each restriction."""
    triples: list[Triple] = []
    for subject, predicate, value in statements:
        if isinstance(value, Some):
            blank = "_:r" + digest(subject, predicate, *value)
            triples += [(subject, predicate, blank), *((blank, *pair) for pair in value.says)]
        else:
            triples.append((subject, predicate, value))
    return triples


def named_as_unfolded(triples: Collection[Triple]) -> list[Triple]:
    """The same triples, with the blank node of each restriction named as `unfolded` names it."""
    restrictions = _restrictions(triples)
    blanks = {unfolded([(s, p, restrictions[o])])[0][2]: o for s, p, o in triples if o in restrictions}
    names = {blank: name for name, blank in blanks.items()}
    return [(str(names.get(s, s)), p, names.get(o, o)) for s, p, o in triples]


def going(triples: Collection[Triple], removed: Collection[Statement]) -> set[Triple]:
    """The triples that go with the removed statements: their own, their restrictions' and their annotations'.

    An `owl:Axiom` that stayed would assert its triple again.
    """
    if not removed:
        return set()
    restrictions = _restrictions(triples)
    gone = {triple for triple in triples if _folded(triple, restrictions) in removed}
    parts: dict[str, dict[str, Term]] = defaultdict(dict)
    for subject, predicate, value in triples:
        if predicate in ANNOTATING or predicate in REIFYING:
            parts[subject][predicate] = value
    notes = {
        note
        for note, part in parts.items()
        for source, predicate, target in (ANNOTATING, REIFYING)
        if _folded((str(part.get(source)), str(part.get(predicate)), part.get(target, "")), restrictions) in removed
    }
    gone |= {triple for triple in triples if triple[0] in notes and (is_blank(triple[0]) or _reifies(triple))}
    unused = {value for _, _, value in gone if value in restrictions}
    unused -= {triple[2] for triple in triples if triple[2] in unused and triple not in gone}
    return gone | {triple for triple in triples if triple[0] in unused}


def _reifies(triple: Triple) -> bool:
    """Whether it is one of the four triples that `rdf:ID` on a property stands for."""
    return triple[1] in REIFYING or triple[1:] == (RDF.type, RDF.Statement)


def _restrictions(triples: Collection[Triple]) -> dict[Term, Some]:
    """The blank nodes that are an existential restriction to a named class, and say nothing else."""
    blanks = {subject for subject, predicate, _ in triples if predicate == OWL.someValuesFrom and is_blank(subject)}
    found: dict[Term, Some] = {}
    for blank, pairs in by_subject({triple for triple in triples if triple[0] in blanks}).items():
        says = dict(pairs)
        if len(pairs) == 3 and says.get(RDF.type) == OWL.Restriction and OWL.onProperty in says:
            some = Some(str(says[OWL.onProperty]), str(says[OWL.someValuesFrom]))
            if not any(map(is_blank, some)):
                found[blank] = some
    return found


def _folded(triple: Triple, restrictions: dict[Term, Some]) -> Statement:
    subject, predicate, value = triple
    if isinstance(value, Literal) and value.language:
        return subject, predicate, Literal(value.value, value.language.lower())
    return subject, predicate, restrictions.get(value, value)
