"""The IRIs that a sheet's identifiers stand for."""

from collections.abc import Callable, Collection, Mapping
from functools import cache

from ontokom_kg.graph.files.sheets.entries import IRI, PREFIXED
from ontokom_kg.graph.names import OBO, local_name
from ontokom_kg.store.terms import is_valid

Prefixes = Callable[[], Mapping[str, str]]
"""Gives the prefixes of the vocabulary's files. That means parsing them, so it is asked only when needed."""


def expander(concepts: Collection[str], declared: Prefixes) -> Callable[[str], str]:
    """A function that gives the IRI for an IRI or a prefixed name, and "" for anything else."""

    @cache
    def start_of(prefix: str) -> str:
        for iri in concepts:
            if (name := local_name(iri)).startswith(f"{prefix}_") and prefix[:1].isupper():
                return iri[: iri.rindex(name)] + f"{prefix}_"
        if prefix in declared():
            return declared()[prefix]
        for iri in concepts:
            if local_name(namespace := iri.removesuffix(local_name(iri))).lower() == prefix.lower():
                return namespace
        return f"{OBO.iri}{prefix}_" if prefix[:1].isupper() else ""  # as ROBOT and the OBO format have it

    def expand(name: str) -> str:
        if IRI.fullmatch(name):
            return name if is_valid(name) else ""
        prefix, _, local = name.partition(":")
        start = start_of(prefix) if PREFIXED.fullmatch(name) else ""
        return start + local if start and is_valid(start + local) else ""

    return expand
