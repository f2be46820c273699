"""Patches Turtle and N-Triples."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from ontokom_kg.graph.files.patch import layout
from ontokom_kg.graph.files.patch.layout import NewStanza, Stanza, Text, commonest
from ontokom_kg.graph.files.patch.request import Patch
from ontokom_kg.graph.files.patch.turtle_blocks import Block, Object, Pair, Scope, blocks
from ontokom_kg.graph.names import OWL, RDF, XSD
from ontokom_kg.graph.statements import Some, Value, by_subject, going, unfolded
from ontokom_kg.store.terms import STRING, Literal, Triple, node

Says = list[tuple[str, Value]]
SAMPLE = 4000  # blocks, which show a style as well as more do
ANONYMOUS = "[]"


def patch_turtle(text: Text, patch: Patch) -> None:
    found, last_scope = blocks(text.content, patch.base)
    named = [block for block in found if not block.is_anonymous]
    writer = Writer(text, named)
    doomed = _doomed(text, found, patch)
    added = by_subject(patch.added)
    homes = {b.iri: b for b in sorted((b for b in named if b.iri in added), key=lambda block: len(block.pairs))}
    others = named if added.keys() - homes.keys() or patch.annotations else []  # among which new blocks must stand
    stanzas = [layout.stanza(text, block.iri, _kind(text, block), block.start, block.end) for block in others]
    # A new block may go anywhere, so it uses only what is declared alike for all blocks.
    scopes = [*(block.scope for block in found), last_scope]
    shared = {prefix: iri for prefix, iri in scopes[0].prefixes.items() if _everywhere(scopes, prefix, iri)}
    new, grown = [], set()
    for subject, says in added.items():
        home = homes.get(subject)
        if home:
            says = _replace(text, home, says, doomed, writer)
            if not says or _extend(text, home, says, writer):
                grown.add(home.start)
                continue
        lines = writer.block(subject, says, Scope(shared, scopes[0].base))
        if home:
            text.insert(text.below(home.end), ["", *lines] if writer.spaced else lines)
        else:
            kind = str(dict(says).get(RDF.type, ""))
            new.append(NewStanza(subject, kind, layout.heading(text, stanzas, subject) + lines))
    for annotation in patch.annotations:
        lines = writer.block(ANONYMOUS, annotation.says, Scope(shared, scopes[0].base))
        new.append(NewStanza(annotation.statement[0], OWL.Axiom, lines))
    layout.add_stanzas(text, stanzas, new, end=len(text.content))
    for block in _holding(found, doomed):
        _cut(text, block, doomed, keep=block.start in grown)


def patch_n_triples(text: Text, patch: Patch) -> None:
    found, _ = blocks(text.content, patch.base)
    doomed = _doomed(text, found, patch)
    lines = [Stanza(text.content[b.start : b.end], "", text.above(b.start), text.below(b.end)) for b in found]
    added = [*patch.added, *(statement for annotation in patch.annotations for statement in annotation.statements)]
    new = [" ".join(str(node(term)) for term in triple) + " ." for triple in unfolded(added)]
    layout.add_stanzas(text, lines, [NewStanza(line, "", [line]) for line in new], end=len(text.content), gap=0)
    for block in _holding(found, doomed):
        _cut(text, block, doomed, keep=False)


class Writer:
    """Writes terms and blocks as most of the file's blocks are written."""

    def __init__(self, text: Text, named: list[Block]) -> None:
        self._text, content = text, text.content
        long = [block for block in named[:: 1 + len(named) // SAMPLE] if len(block.pairs) > 1]
        pairs = [pair for block in long for pair in block.pairs]
        indents = [(block, text.indent(block.pairs[1].start)) for block in long]
        self.spaced = _mostly(content.count("\n", a.end, b.start) > 1 for a, b in pairwise(named))
        self._indent = commonest((indent for _, indent in indents if indent is not None), "    ")
        self._hanging = len({indent for _, indent in indents}) > 1 and _mostly(
            indent == " " * (len(block.subject) + 1) for block, indent in indents
        )
        self._subject_alone = _mostly(text.indent(block.pairs[0].start) is not None for block in long)
        self._aligned = _mostly(content.startswith("  ", pair.start + len(pair.predicate)) for pair in pairs)
        self._before_mark = " " * (not _mostly(pair.objects[-1].end == pair.objects[-1].mark for pair in pairs))
        commas = [content[a.end : b.start] for pair in pairs for a, b in pairwise(pair.objects)]
        self._comma = commonest((comma for comma in commas if comma.strip() == ","), ", ")
        self._repeats = not commas and any(a.predicate == b.predicate for k in long for a, b in pairwise(k.pairs))
        self._says_a = not _mostly(pair.predicate != "a" for pair in pairs if pair.predicate in ("a", "rdf:type"))
        objects = [content[one.start : one.end] for pair in pairs for one in pair.objects]
        self._types_strings = _mostly(one[-1] != '"' for one in objects if one.endswith(('"', ":string", "#string>")))
        self._bare_booleans = not _mostly(
            one[0] == '"' for one in objects if re.match(r'"(true|false)"\^|true|false', one)
        )
        self._place = layout.usual_places([block.scope.iri(pair.predicate) for pair in block.pairs] for block in long)
        self._namespaces = layout.spellings((block.iri, block.subject.removesuffix(">")) for block in named)

    def block(self, subject: str, says: Says, scope: Scope) -> list[str]:
        name = subject if subject == ANONYMOUS else self.term(subject, scope)
        indent = " " * (len(name) + 1) if self._hanging else self._indent
        says = sorted(says, key=lambda pair: self._place(pair[0]))
        lines = self.pairs(says, scope, indent)
        lines[-1] = lines[-1].removesuffix(";").rstrip() + " ."
        return [name, *lines] if self._subject_alone else [f"{name} {lines[0].lstrip()}", *lines[1:]]

    def pairs(self, says: Says, scope: Scope, indent: str, width: int = 0) -> list[str]:
        """Lines that each end in a semicolon or a comma. Where objects are aligned, they start after `width`."""
        objects = defaultdict(list)
        for predicate, value in says:
            objects[self.predicate(predicate, scope)].append(self.term(value, scope))
        width = (width or max(map(len, objects)) + 2) if self._aligned else 0
        lines = []
        for predicate, values in objects.items():
            for written in values if self._repeats else [self._comma.join(values)]:
                lines += re.split(r"\r?\n", f"{indent}{predicate + ' ':{width or 1}}{written}{self._before_mark};")
        return lines

    def predicate(self, iri: str, scope: Scope) -> str:
        return "a" if iri == RDF.type and self._says_a else self.term(iri, scope)

    def term(self, value: Value, scope: Scope) -> str:
        if isinstance(value, Some):
            pairs = (f"{self.predicate(p, scope)} {self.term(o, scope)}" for p, o in value.says)
            return f"[ {' ; '.join(pairs)} ]"
        if isinstance(value, Literal):
            quoted = str(node(Literal(value.value)))
            if value.language:
                return f"{quoted}@{self._text.language_tag(value.language)}"
            if value.datatype == XSD.boolean and value.value in ("true", "false") and self._bare_booleans:
                return value.value
            is_bare = value.datatype == STRING and not self._types_strings
            return quoted if is_bare else f"{quoted}^^{self.term(value.datatype, scope)}"
        namespace, local = layout.split(value)
        in_brackets = f"{self._namespaces.get(namespace, '')}{local}>"
        if in_brackets.startswith("<") and scope.iri(in_brackets) == value:
            return in_brackets
        return layout.prefixed(value, scope.prefixes) or f"<{value}>"


def _mostly(answers: Iterable[bool]) -> bool:
    return commonest(answers, False)


def _everywhere(scopes: list[Scope], prefix: str, iri: str) -> bool:
    return all(scope.prefixes[prefix] == iri for scope in scopes)


def _kind(text: Text, block: Block) -> str:
    types = (pair.objects[0] for pair in block.pairs if block.scope.iri(pair.predicate) == RDF.type)
    return next((block.scope.iri(text.content[first.start : first.end]) for first in types), "")


def _replace(text: Text, block: Block, says: Says, doomed: set[int], writer: Writer) -> Says:
    """Puts a new value in the place of a predicate's only one, if that is doomed. Returns what is left to add."""
    left = list(says)
    for pair in block.pairs:
        old, *others = pair.objects
        new = next((new for new in left if new[0] == block.scope.iri(pair.predicate)), None)
        if new and old.start in doomed and not others:
            text.replace(old.start, old.end, writer.term(new[1], block.scope))
            doomed.remove(old.start)
            left.remove(new)
    return left


def _extend(text: Text, block: Block, says: Says, writer: Writer) -> bool:
    """Adds lines above those of a block, whose last line ends it and so must stay last. Tells if there was room."""
    openers = [pair for pair in block.pairs if text.indent(pair.start) is not None]
    for predicate in dict(says) if openers else ():
        name = writer.predicate(predicate, block.scope)
        same = [pair for pair in openers if pair.predicate == name]
        later = [pair for pair in openers if pair.predicate > name and block.scope.iri(pair.predicate) != RDF.type]
        below = (same or later or openers[-1:])[0]
        indent, width = text.indent(below.start) or "", below.objects[0].start - below.start
        lines = writer.pairs([pair for pair in says if pair[0] == predicate], block.scope, indent, width)
        text.insert(text.above(below.start), lines)
    return bool(openers)


def _doomed(text: Text, found: list[Block], patch: Patch) -> set[int]:
    """The starts of the objects, and of the blocks on blank nodes, that have to go."""
    subjects = {subject for subject, _, _ in patch.removed}
    pieces: dict[int, list[Triple]] = {}
    for block in found if subjects else ():
        if block.is_anonymous:
            pieces[block.start] = block.scope.triples(text.content[block.start : block.end])
        elif block.iri in subjects:
            for pair in block.pairs:
                for one in pair.objects:
                    statement = f"{block.subject} {pair.predicate} {text.content[one.start : one.end]} ."
                    pieces[one.start] = block.scope.triples(statement)
    gone = going([triple for triples in pieces.values() for triple in triples], patch.removed)
    return {start for start, triples in pieces.items() if triples and gone.issuperset(triples)}


def _holding(found: list[Block], places: set[int]) -> list[Block]:
    starts = [block.start for block in found]
    return [found[number - 1] for number in sorted({bisect_right(starts, place) for place in places})]


def _cut(text: Text, block: Block, doomed: set[int], keep: bool) -> None:
    """Takes the doomed objects out of a block, with their predicates and punctuation."""
    kept = [one for pair in block.pairs for one in pair.objects if one.start not in doomed]
    if block.start in doomed or (block.pairs and not kept and not keep):
        text.cut(block.start, block.end, with_gap=True)
        return
    for pair in block.pairs:
        last = pair.objects[-1]
        if any(one.start not in doomed for one in pair.objects):
            _cut_from_list(text, pair, doomed)
        elif text.content[last.mark] == ";":
            text.cut(pair.start, last.mark + 1)
        elif kept and "\n" not in text.content[kept[-1].end : pair.start]:
            text.replace(kept[-1].end, last.end, "")
        else:
            # The full stop keeps this line, and the line above keeps its semicolon.
            text.cut(pair.start, last.end)


def _cut_from_list(text: Text, pair: Pair, doomed: set[int]) -> None:
    last_kept: Object = [one for one in pair.objects if one.start not in doomed][-1]
    for one in pair.objects:
        if one.start in doomed and one.start < last_kept.start:
            text.cut(one.start, one.mark + 1)
    if tail := [one for one in pair.objects if one.start > last_kept.start]:
        if "#" in text.content[last_kept.end : tail[0].start]:
            text.cut(last_kept.mark, last_kept.mark + 1)
            text.cut(tail[0].start, tail[-1].end)
        else:
            text.replace(last_kept.end, tail[-1].end, "")
