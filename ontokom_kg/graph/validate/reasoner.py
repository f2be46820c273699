"""HermiT, through owlready2."""

import io
import shutil
from collections.abc import Iterable

import pyoxigraph as ox

from ontokom_kg.errors import InputError, MissingError
from ontokom_kg.graph.names import OWL, RDF
from ontokom_kg.graph.validate.finding import Finding
from ontokom_kg.store.terms import Triple, node

ONTOLOGY = "urn:ontokom:reasoning"


def unsatisfiable(triples: Iterable[Triple]) -> list[Finding]:
    if not shutil.which("java"):
        raise MissingError("--reason runs HermiT, which needs Java. Install a Java runtime, or leave the flag out.")
    import owlready2

    # owlready2 would fetch the imports, and would import any Python module that an annotation names.
    kept = [
        ox.Triple(*map(node, (s, p, o)))
        for s, p, o in triples
        if p != OWL.imports and "owlready_ontology" not in p and (p, o) != (RDF.type, OWL.Ontology)
    ]
    world = owlready2.World()
    try:
        text = ox.serialize(kept, format=ox.RdfFormat.N_TRIPLES) or b""
        world.get_ontology(ONTOLOGY).load(fileobj=io.BytesIO(text), format="ntriples")
        owlready2.sync_reasoner_hermit(world, debug=0, ignore_unsupported_datatypes=True)
        classes = sorted({found.iri for found in world.inconsistent_classes()} - {OWL.Nothing})
    except owlready2.OwlReadyInconsistentOntologyError:
        return [Finding("violation", "Inconsistent", OWL.Thing, None, "the ontology as a whole is inconsistent")]
    except (owlready2.OwlReadyError, TypeError) as error:
        cause = " ".join(str(error).split())[:300]
        raise InputError(f"HermiT cannot reason over this ontology: {cause}. It needs OWL 2 DL.") from None
    finally:
        world.close()
    return [Finding("violation", "Unsatisfiable", iri, None, "{?value} can have no instance") for iri in classes]
