"""Notices parentless concepts that may need no parent: by a property that we cannot interpret, or by a flat scheme."""

import json
import random
import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.names import DCT, OBO, OIO, OK, PROV, RDF, RDFS, SKOS, STATUSES, XL, folded, local_name
from ontokom_kg.graph.read import facts
from ontokom_kg.graph.read.links import grouped
from ontokom_kg.graph.read.schemes import top_concepts
from ontokom_kg.graph.read.states import Standing, State
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.store.terms import Literal, Triple, is_iri

SAMPLE = 1000  # linked concepts to compare with
FEW, MANY, COMMON_SHARE = 3, 50, 0.1  # a mark is common if a few that are this share have it, or many
RARER = 10  # times, among the linked concepts
LONGEST_CODE = 3  # words; a longer text is prose
DATE = re.compile(r"\d{4}-\d\d-\d\d")

# What describes a concept or records its making, and says nothing of its place.
DESCRIPTIVE_NAMESPACES = (DCT.iri, OIO.iri, OK.iri, "http://purl.org/dc/elements/", "http://xmlns.com/foaf/")
DESCRIPTIVE = (
    *(SKOS.note, SKOS.changeNote, SKOS.editorialNote, SKOS.historyNote, SKOS.example, SKOS.notation),
    *(SKOS.hiddenLabel, XL.hiddenLabel, RDFS.isDefinedBy),
    *(PROV.generatedAtTime, PROV.wasAttributedTo, PROV.wasGeneratedBy, PROV.wasDerivedFrom, PROV.hadPrimarySource),
    *(OBO.IAO_0000112, OBO.IAO_0000116, OBO.IAO_0000117, OBO.IAO_0000119),  # example, note, editor, source
)
PARTLY_UNDERSTOOD = (SKOS.broadMatch, *STATUSES)  # we read them, and still they may mean more here

Mark = tuple[str, str]  # a property, with one of its values or "" for any


class Hint(NamedTuple):
    property: str
    concepts: Collection[str]  # nothing is asserted for them, and they are not offered as parents
    note: str
    remark: str = ""  # beside each of the concepts

    def __str__(self) -> str:
        return self.note


def find_hints(dataset: Dataset, vocabulary: Vocabulary, states: Mapping[str, Standing]) -> list[Hint]:
    parentless = {iri for iri, (state, _) in states.items() if state is State.UNLINKED}
    if len(parentless) < FEW:
        return []
    linked = [iri for iri, (state, _) in states.items() if state is State.LINKED and iri in vocabulary.own.parents]
    found = _flat_schemes(vocabulary, parentless, could_assert=bool(linked))
    if linked:
        sample = set(random.Random(0).sample(linked, min(len(linked), SAMPLE)))
        found += _custom_properties(dataset, vocabulary, parentless, sample)
    return found


def _flat_schemes(vocabulary: Vocabulary, parentless: set[str], could_assert: bool) -> list[Hint]:
    """Precision that was measured on another scheme's hierarchy says nothing of a list, so its concepts are held."""
    schemes, config = vocabulary.schemes, vocabulary.config
    members = grouped(
        (scheme, iri) for iri in parentless - vocabulary.terms for scheme in schemes.declared.get(iri, ())
    )
    if not members or SKOS.inScheme in config.ignored_properties:
        return []
    found = []
    for scheme in sorted(members.keys() - schemes.with_hierarchy(vocabulary.links, top_concepts(vocabulary.facts))):
        # One that is also in another scheme needs its place there.
        listed = {iri for iri in members[scheme] if len(schemes.declared[iri]) == 1}
        if len(listed) < FEW:
            continue
        note = f"The scheme <{scheme}> has no hierarchy and {len(listed):,} unlinked concepts. It may be flat by design"
        if could_assert and not config.scheme:
            note += f', so they are left alone. To have them placed, set ignored_properties = ["{SKOS.inScheme}"].'
            found.append(Hint(SKOS.inScheme, listed, note, "left alone, as its scheme is flat"))
        else:
            found.append(Hint(SKOS.inScheme, (), f"{note}, and then they need no parent."))
    return found


def _custom_properties(dataset: Dataset, vocabulary: Vocabulary, parentless: set[str], linked: set[str]) -> list[Hint]:
    """The properties, or single values of one, that are common among parentless concepts and rare among linked ones."""
    triples = _unexplained(dataset, vocabulary, parentless | linked)
    marks = {(iri, (name, "")) for iri, name, _ in triples}
    marks |= {(iri, (name, str(value))) for iri, name, value in triples if _could_be_status(vocabulary, value)}
    among_linked = Counter(mark for iri, mark in marks if iri in linked)
    holders = grouped((mark, iri) for iri, mark in marks if iri in parentless)
    pointing = grouped((name, iri) for iri, name, value in triples if not _is_prose(vocabulary, value))

    found: dict[Mark, Hint] = {}
    for (name, value), concepts in sorted(holders.items()):
        share = len(concepts) / len(parentless)
        is_common = len(concepts) >= FEW and (share >= COMMON_SHARE or len(concepts) >= MANY)
        is_rare_otherwise = among_linked[name, value] / len(linked) <= share / RARER
        if value:
            is_telling = (name, "") not in found
        else:
            is_telling = 2 * len(concepts.intersection(pointing.get(name, ()))) > len(concepts)
        if is_common and is_rare_otherwise and is_telling:
            note = _advice(name, value, len(concepts), len(parentless))
            found[name, value] = Hint(name, concepts, note, f"review only, as it has {name} {value}".rstrip())
    return list(found.values())


def _unexplained(dataset: Dataset, vocabulary: Vocabulary, concepts: set[str]) -> set[Triple]:
    """What is said of the concepts by properties that we do not interpret. A restriction counts as a triple."""
    config, known = vocabulary.config, vocabulary.facts
    read = {RDF.type, *facts.properties(config), *known.hierarchy}
    ignored = {*config.ignored_properties, *DESCRIPTIVE}
    configured = {*config.placed_by, *(marker for marker in config.retired_by if " " not in marker)}
    triples = [
        *dataset.select("pointers", concepts=sorted(concepts), skipped=sorted(read | ignored)),
        *known.triples(PARTLY_UNDERSTOOD),
        *known.restrictions(),
    ]
    telling = {
        name
        for name in {name for _, name, _ in triples} - ignored - configured
        if name == DCT.isPartOf or not name.startswith(DESCRIPTIVE_NAMESPACES)
    }
    return {(iri, name, value) for iri, name, value in triples if name in telling and iri in concepts}


def _is_prose(vocabulary: Vocabulary, value: Any) -> bool:
    """Whether it is a text such as a definition, and neither a code nor the name of a concept."""
    if type(value) is not Literal or len(value.value.split()) <= LONGEST_CODE:
        return False
    return folded(value.value) not in vocabulary.by_name


def _could_be_status(vocabulary: Vocabulary, value: Any) -> bool:
    if type(value) is Literal:
        return not DATE.match(value.value)
    return is_iri(value) and value not in vocabulary.concepts


def _advice(name: str, value: str, count: int, parentless: int) -> str:
    if value:
        mark = f"{local_name(name)} {_quoted(value)}"
        settings = [f"retired_by = [{_quoted(f'{name} {value}')}]  # it retires them"]
    else:
        mark = local_name(name)
        settings = [
            f"retired_by = [{_quoted(name)}]  # it retires them, or points at a replacement",
            f"placed_by = [{_quoted(name)}]  # it gives them their place",
        ]
    settings.append(f"ignored_properties = [{_quoted(name)}]  # they need a parent all the same")
    return (
        f"{count:,} of {parentless:,} parentless concepts have {mark}, which linked concepts rarely have. "
        "No link is asserted for them until ontokom.toml has one of:\n  " + "\n  ".join(settings)
    )


def _quoted(text: str) -> str:
    """As a string of TOML."""
    return json.dumps(text, ensure_ascii=False)
