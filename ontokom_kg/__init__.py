"""Onto.KOM KG: ontology learning and enrichment for SKOS thesauri and OWL ontologies."""

from typing import TYPE_CHECKING, Any

from ontokom_kg.errors import CheckError, InputError, MissingError, OntokomError, StoreError

if TYPE_CHECKING:
    from ontokom_kg.project import Project

__all__ = ["CheckError", "InputError", "MissingError", "OntokomError", "Project", "StoreError"]


def __getattr__(name: str) -> Any:
    # Late, so that `--help` and worker processes do not pay for the whole package.
    if name != "Project":
        raise AttributeError(name)
    from ontokom_kg.project import Project

    return Project
