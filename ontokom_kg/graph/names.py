"""The IRIs that the product knows."""

import hashlib
import re
import unicodedata
from pathlib import Path


class Namespace:
    def __init__(self, iri: str) -> None:
        self.iri = iri

    def __getattr__(self, name: str) -> str:
        setattr(self, name, self.iri + name)  # so that loops over triples find it at once
        return self.iri + name


RDF = Namespace("http://www.w3.org/1999/02/22-rdf-syntax-ns#")
RDFS = Namespace("http://www.w3.org/2000/01/rdf-schema#")
OWL = Namespace("http://www.w3.org/2002/07/owl#")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
SKOS = Namespace("http://www.w3.org/2004/02/skos/core#")
XL = Namespace("http://www.w3.org/2008/05/skos-xl#")
PROV = Namespace("http://www.w3.org/ns/prov#")
SH = Namespace("http://www.w3.org/ns/shacl#")
DCT = Namespace("http://purl.org/dc/terms/")
OBO = Namespace("http://purl.obolibrary.org/obo/")
OIO = Namespace("http://www.geneontology.org/formats/oboInOwl#")
ISO = Namespace("http://purl.org/iso25964/skos-thes#")
XKOS = Namespace("http://rdf-vocabulary.ddialliance.org/xkos#")
GVP = Namespace("http://vocab.getty.edu/ontology#")
OK = Namespace("urn:ontokom:ns#")
NOTE = Namespace("urn:ontokom:note#")

PREFIXES = {
    "rdf": RDF.iri,
    "rdfs": RDFS.iri,
    "owl": OWL.iri,
    "xsd": XSD.iri,
    "skos": SKOS.iri,
    "skosxl": XL.iri,
    "prov": PROV.iri,
    "dcterms": DCT.iri,
    "obo": OBO.iri,
    "oboInOwl": OIO.iri,
    "ok": OK.iri,
    "note": NOTE.iri,
}
BUILT_IN = (RDF.iri, RDFS.iri, OWL.iri, XSD.iri, SKOS.iri, XL.iri, OK.iri)

VOCABULARY_GRAPH = "urn:ontokom:graph:vocabulary"
SCHEME = "urn:ontokom:scheme"
RUN = "urn:ontokom:run:"
SHORTEST_WORD = 3  # letters, from which a capital is only a matter of style: "Teal", but not "Co"

# Best first.
LABELS = (SKOS.prefLabel, XL.prefLabel, RDFS.label)
DEFINITIONS = (SKOS.definition, OBO.IAO_0000115, OIO.hasDefinition, DCT.description, SKOS.scopeNote, RDFS.comment)
SYNONYMS = (SKOS.altLabel, XL.altLabel, OIO.hasExactSynonym, OBO.IAO_0000118)
HIDDEN_LABELS = (SKOS.hiddenLabel, XL.hiddenLabel)
LOOSE_SYNONYMS = (*HIDDEN_LABELS, OIO.hasRelatedSynonym, OIO.hasNarrowSynonym, OIO.hasBroadSynonym)
DESIGNATIONS = (*LABELS, *SYNONYMS, *LOOSE_SYNONYMS)
RETIREMENTS = (
    OWL.deprecated,
    DCT.isReplacedBy,
    OBO.IAO_0100001,
    OIO.replacedBy,
    "https://schema.org/supersededBy",
    "http://schema.org/supersededBy",
)
STATUSES = (  # some of their values retire a concept
    "http://www.w3.org/2003/06/sw-vocab-status/ns#term_status",
    "http://www.w3.org/ns/adms#status",
    "http://publications.europa.eu/ontology/euvoc#status",
    "http://purl.org/linked-data/registry#status",
    ISO.status,
)


def bundled(name: str) -> Path:
    """A file of ontologies/ or shapes/, which lie inside the package in a wheel and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / name if (package / name).exists() else package.parent / name


def digest(*parts: str, size: int = 16) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:size]


def local_name(iri: str) -> str:
    return re.split(r"[/#:]", iri.rstrip("/#"))[-1]


def folded(label: str) -> str:
    """What two spellings of one label share."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def spelling(label: str) -> str:
    """What a label keeps in any house style. Unlike `folded`, it tells "CO" from "Co" and "MW" from "mW"."""
    return " ".join(word.lower() if word.istitle() and len(word) >= SHORTEST_WORD else word for word in label.split())


def mint(namespace: str, label: str) -> str:
    """The same label always gets the same IRI. The digest keeps apart what the slug would merge, like C and C++."""
    key = folded(label)
    slug = "-".join(re.findall(r"[a-z0-9]+", unicodedata.normalize("NFKD", key).encode("ascii", "ignore").decode()))[
        :60
    ]
    return namespace + (slug if slug.replace("-", " ") == key else f"{slug}_{digest(key, size=8)}")
