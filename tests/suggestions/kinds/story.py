"""A small thesaurus and a small ontology, and ways to look at what the store says of them."""

from ontokom_kg.graph.names import SKOS
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.write.change import Change
from tests.promises import assert_whole, links_in
from tests.support import EX, classes, concepts, stored, workspace

ANIMALS = (
    concepts("animal", "fish", "mammal", "whale", "cetacean", "orca", "dog", "trout", "sea", "place")
    + """:scheme a skos:ConceptScheme ; skos:hasTopConcept :animal, :place .
:fish skos:broader :animal . :mammal skos:broader :animal . :sea skos:broader :place .
:whale skos:broader :fish ; skos:altLabel "Wal"@de ; skos:related :sea . :sea skos:related :whale .
:trout skos:broader :fish . :orca skos:broader :whale . :dog skos:broader :mammal . :cetacean skos:broader :mammal .
"""
)
BODY = (
    classes("organ", "limb", "arm", "leg", "hand", "paw", "finger", "foot")
    + """:partOf a owl:ObjectProperty ; rdfs:label "part of" .
:limb rdfs:subClassOf :organ . :arm rdfs:subClassOf :limb . :leg rdfs:subClassOf :limb . :foot rdfs:subClassOf :organ .
:paw rdfs:subClassOf :organ . :arm owl:disjointWith :leg .
:hand rdfs:subClassOf :organ, [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :arm ] .
:finger rdfs:subClassOf :organ, [ a owl:Restriction ; owl:onProperty :partOf ; owl:someValuesFrom :hand ] .
"""
)


def short(iri):
    return iri.removeprefix(EX).rpartition(":")[2]


def add_terms(project, *rows):
    (path := project.folder / "terms.csv").write_text("\n".join(["term,synonyms,parent", *rows]), "utf-8")
    return project.load(path)


def now(project):
    with workspace(project) as it:
        return it.read()


def queue(project, *suggestions):
    """Each is a kind, a concept and a target by their labels, and further fields."""
    with workspace(project) as it:
        seen = it.read()
        records = [
            Suggestion(seen.find(concept), seen.find(target), kind=kind, **{"confidence": 0.9} | dict(*fields))
            for kind, concept, target, *fields in suggestions
        ]
        return it.commit(seen, lambda _: Change("audit", records, model="a test's model"))


def foreseen(project, concept):
    """The labels of its parents, as our own checks count them."""
    seen = now(project)
    return set(map(seen.label, seen.links.parents.get(seen.find(concept), ())))


def parents(triples, concept):
    return {short(parent) for child, parent in links_in(triples) if short(child) == concept}


def ours(project):
    assert_whole(data := stored(project))
    return data.links


def synonyms(triples, concept):
    return {str(o) for s, p, o in triples if p == SKOS.altLabel and short(s) == concept}


def statuses(project, concept):
    return {(row["kind"], row["parent_label"]): row["status"] for row in project.why(concept)}
