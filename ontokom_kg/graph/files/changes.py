"""Writes changes to a vocabulary for other tools: as SPARQL Update, as KGCL, or as the added triples."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from ontokom_kg.errors import InputError
from ontokom_kg.graph import names
from ontokom_kg.graph.blanks import is_blank
from ontokom_kg.graph.files import export
from ontokom_kg.graph.names import OWL, RDF, XL, local_name
from ontokom_kg.graph.statements import Some, Statement, Value, annotations, folded
from ontokom_kg.safe_writing import replacing
from ontokom_kg.store.terms import Literal, Triple, sparql

SUFFIXES = (".ru", ".kgcl", *export.FORMATS)


def check_name(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write changes as {path}. End the name with one of {', '.join(SUFFIXES)}.")


def write(path: Path, added: Collection[Triple], removed: Collection[Triple], graph: str = "") -> list[str]:
    """Returns notes on what the format has no room for. An update goes to `graph`, or else to the default graph."""
    check_name(path)
    notes = []
    if path.suffix.lower() == ".ru":
        data = as_update(added, removed, graph).encode()
    elif path.suffix.lower() == ".kgcl":
        text, left_out = as_kgcl(added, removed)
        data = text.encode()
        if left_out:
            counts = ", ".join(f"{count:,} {local_name(name)}" for name, count in sorted(left_out.items()))
            notes.append(f"KGCL has no command for these statements, which a .ru file would hold: {counts}.")
    else:
        data, _ = export.serialised(added, export.rdf_format(path))
        if removed:
            count = len(folded(removed))
            notes.append(
                f"{path.name} holds only the additions. A .ru or .kgcl file also holds the {count:,} removals."
            )
    with replacing(path) as draft:
        draft.write_bytes(data)
    return notes


def as_update(added: Collection[Triple], removed: Collection[Triple], graph: str = "") -> str:
    """A SPARQL Update that does nothing the second time."""

    def block(*lines: str) -> str:
        inner = "".join(f"  {line}\n" for line in lines)
        return f"{{ GRAPH {sparql(graph)} {{\n{inner}}} }}" if graph else f"{{\n{inner}}}"

    operations = []
    for subject, predicate, value in folded(removed):
        target = "?restriction" if isinstance(value, Some) else sparql(value)
        shape = [f"?restriction {_pairs(value.says)} ."] if isinstance(value, Some) else []
        # An annotation of the triple goes too, or it would assert the triple again.
        parts = {OWL.annotatedSource: sparql(subject), OWL.annotatedProperty: sparql(predicate)}
        note = " ; ".join(f"{sparql(name)} {part}" for name, part in (parts | {OWL.annotatedTarget: target}).items())
        operations.append(f"DELETE {block('?note ?p ?o .')} WHERE {block(f'?note {note} ; ?p ?o .', *shape)}")
        triple = f"{sparql(subject)} {sparql(predicate)} {target} ."
        operations.append(f"DELETE {'WHERE' if shape else 'DATA'} {block(triple, *shape)}")
    statements = folded(added)
    plain, with_blanks = list[str](), list[str]()
    for subject, predicate, value in statements:
        if not is_blank(subject):
            line = f"{sparql(subject)} {sparql(predicate)} {_object(value)} ."
            (with_blanks if isinstance(value, Some) else plain).append(line)
    with_blanks += [f"[] {_pairs(annotation.says)} ." for annotation in annotations(statements)]
    operations += [f"INSERT {block(line)} WHERE {{ FILTER NOT EXISTS {block(line)} }}" for line in with_blanks]
    if plain:
        operations.append(f"INSERT DATA {block(*plain)}")
    return " ;\n\n".join(operations) + "\n"


def _object(value: Value) -> str:
    return f"[ {_pairs(value.says)} ]" if isinstance(value, Some) else sparql(value)


def _pairs(says: Iterable[tuple[str, Value]]) -> str:
    return " ; ".join(f"{sparql(name)} {_object(value)}" for name, value in says)


def as_kgcl(added: Collection[Triple], removed: Collection[Triple]) -> tuple[str, Counter[str]]:
    """KGCL's commands, one on a line; and the statements that it has none for, counted by their property."""
    forms = {subject: text for subject, predicate, text in (*added, *removed) if predicate == XL.literalForm}
    new = {subject for subject, predicate, _ in added if predicate == RDF.type}
    replacements = {s: o for s, p, o in added if p in names.RETIREMENTS and isinstance(o, str)}
    obsoleted = {subject for subject, predicate, _ in added if predicate == OWL.deprecated}
    creations, commands, left_out = {}, [], Counter[str]()
    left_out.update(name for annotation in annotations(folded(added)) for name, _ in annotation.remarks)
    defined = set()

    def is_obsoleting(subject: str, predicate: str) -> bool:
        """Whether it relabels a concept that is made obsolete, which is left to the tool that runs that command."""
        return subject in replacements and predicate in names.LABELS

    def with_texts(triples: Collection[Triple]) -> Iterator[Statement]:
        for subject, predicate, value in folded(triples):
            if subject not in forms and predicate != RDF.type and not is_blank(subject):
                yield subject, predicate, forms.get(value, value) if isinstance(value, str) else value

    for subject, predicate, value in with_texts(removed):
        if not isinstance(value, Literal):
            commands.append(f"delete edge {_edge(subject, predicate, value)}")
        elif predicate in names.SYNONYMS:
            commands.append(f"remove synonym {_quoted(value)} for <{subject}>")
        elif predicate != OWL.deprecated and not is_obsoleting(subject, predicate):
            left_out[predicate] += 1
    for subject, predicate, value in with_texts(added):
        if predicate == OWL.deprecated:
            replacement = f" with replacement <{replacements[subject]}>" if subject in replacements else ""
            commands.append(f"obsolete <{subject}>{replacement}")
        elif (predicate in names.RETIREMENTS and subject in obsoleted) or is_obsoleting(subject, predicate):
            continue
        elif not isinstance(value, Literal):
            commands.append(f"create edge {_edge(subject, predicate, value)}")
        elif predicate in names.LABELS and subject in new and subject not in creations:
            creations[subject] = f"create node <{subject}> {_quoted(value)}"
        elif predicate in names.SYNONYMS:
            commands.append(f"create exact synonym {_quoted(value)} for <{subject}>")
        elif predicate in names.DEFINITIONS and subject not in defined:
            commands.append(f"add definition {_quoted(Literal(value.value))} to <{subject}>")
            defined.add(subject)
        else:
            left_out[predicate] += 1
    return "".join(f"{line}\n" for line in dict.fromkeys([*creations.values(), *commands])), left_out


def _edge(subject: str, predicate: str, value: Value) -> str:
    relation, target = value if isinstance(value, Some) else (predicate, value)
    return f"<{subject}> <{relation}> <{target}>"


def _quoted(text: Literal) -> str:
    if "'" in text.value or len(f"{text.value}.".splitlines()) > 1:
        raise InputError(
            f"KGCL has no way to write the apostrophe or line break in {text.value!r}. Export the changes as .ru."
        )
    return f"'{text.value}'" + (f"@{text.language}" if text.language else "")
