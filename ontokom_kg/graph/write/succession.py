"""Merges concepts in a master: the heir gets a concept's names, children and relations, and it is deprecated."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from typing import TYPE_CHECKING

from ontokom_kg.errors import CheckError
from ontokom_kg.graph import names
from ontokom_kg.graph.blanks import is_blank
from ontokom_kg.graph.names import DCT, OBO, OIO, OWL, RDF, RDFS, SKOS, XL, XSD, folded, local_name
from ontokom_kg.graph.read.concepts import RETIRED_STATUS
from ontokom_kg.graph.read.links import link_of, makes_top
from ontokom_kg.graph.read.vocabulary import Vocabulary
from ontokom_kg.graph.statements import ANNOTATING, REIFYING, Some, Statement, Value, annotations
from ontokom_kg.store.terms import Literal, Term, is_iri

if TYPE_CHECKING:
    from ontokom_kg.graph.write.house_style import HouseStyle

TRUE = Literal("true", None, XSD.boolean)
OBSOLETE = "obsolete "  # starts the label of a deprecated class in OBO
RARE = 0.1  # of live concepts, which may share a mark with the deprecated ones
INVERSES = {SKOS.narrower: SKOS.broader, SKOS.hasTopConcept: SKOS.topConceptOf}
MARKING = (RDF.type, RDFS.subClassOf, SKOS.broader, OIO.inSubset)  # each may put a concept among the deprecated


class Succession:
    """`foreseen` is the vocabulary once all accepted changes are made, and `heirs` has all its merges."""

    def __init__(self, style: "HouseStyle", foreseen: Vocabulary, heirs: Mapping[str, str]) -> None:
        self._style, self._foreseen, self._heirs = style, foreseen, heirs
        self._custom = [marker.partition(" ")[0] for marker in foreseen.config.retired_by]
        self._retired = sorted(style.concepts.intersection(foreseen.retired).difference(heirs))

    def changes(
        self, master: Collection[Statement], merged: Collection[str]
    ) -> tuple[list[Statement], list[Statement]]:
        """What to add to the master, and what to remove from it."""
        heirs = {concept: self._heirs[concept] for concept in merged}
        removed = sorted((statement for statement in master if self._is_handed_over(statement, heirs)), key=str)
        successors = {statement: renamed(statement, heirs) for statement in removed if self._still_holds(statement)}
        added = [*successors.values(), *self._annotations(master, successors)]
        marks = self._marks()
        for concept, heir in heirs.items():
            added += self._synonyms(concept, heir)
            removed += self._contradicted(concept, marks)
            added += [(concept, name, value) for name, value in (*marks, self._replacement(heir))]
            for old, new in self._relabelled(concept):
                removed.append(old)
                added.append(new)
        return added, removed

    def _annotations(self, master: Collection[Statement], successors: Mapping[Statement, Statement]) -> list[Statement]:
        """What was said about each statement that is handed over, said about its successor."""
        found, added = annotations(master), []
        known = {(old.statement, frozenset(old.remarks)) for old in found}
        for old in found:
            successor = successors.get(old.statement)
            if not successor or (successor, frozenset(old.remarks)) in known:
                continue
            if any(is_blank(value) for _, value in old.remarks):
                raise CheckError(
                    f'A link of "{self._foreseen.label(old.statement[0])}" has a nested annotation, which a merge '
                    "cannot hand over. Nothing was changed. Make that merge in your editor, or reject it."
                )
            added += old._replace(statement=successor).statements
        return added

    def _is_handed_over(self, statement: Statement, heirs: Mapping[str, str]) -> bool:
        subject, name, value = statement
        if is_blank(subject) or name in ANNOTATING or name in REIFYING:
            return False
        if _end(value) in heirs:
            return True
        is_relation = isinstance(value, Some) or value in self._foreseen.concepts or name == SKOS.narrower
        return (
            subject in heirs and name != RDF.type and (is_relation or makes_top(statement) or bool(link_of(statement)))
        )

    def _still_holds(self, statement: Statement) -> bool:
        """Whether the heir is to have it. It keeps its own place, unless that was under the merged concept."""
        subject, name, value = renamed(statement, self._heirs)
        if name in INVERSES:
            subject, name, value = str(value), INVERSES[name], subject
        links = self._foreseen.links
        if subject == _end(value):
            return False
        if link := link_of((subject, name, value)):
            return link in links
        if makes_top((subject, name, value)):
            return not links.parents.get(subject)
        if name == SKOS.related and value in self._foreseen.concepts:
            return value in self._foreseen.related.get(subject, ())
        return True

    def _synonyms(self, concept: str, heir: str) -> Iterator[Statement]:
        """The concept keeps them too, with whatever annotates them."""
        known = {self._key(text) for _, text in self._names(heir)}
        for name, text in self._names(concept):
            if self._key(text) not in known:
                known.add(self._key(text))
                role = name if name in names.LOOSE_SYNONYMS else SKOS.altLabel
                yield from self._style.text(heir, SKOS.hiddenLabel if role == XL.hiddenLabel else role, text)

    def _names(self, concept: str) -> Iterator[tuple[str, Literal]]:
        for name in (*self._foreseen.config.label_properties, *names.DESIGNATIONS):
            for value in self._style.values(concept, name):
                forms = [value] if isinstance(value, Literal) else self._style.values(value, XL.literalForm)
                yield from ((name, form) for form in forms if isinstance(form, Literal))

    def _key(self, text: Literal) -> tuple[str, str]:
        return name_key(text, self._foreseen.language)

    def _marks(self) -> list[tuple[str, Term]]:
        """What the master says of most of its deprecated concepts, and of hardly any other."""
        live = [iri for iri in self._style.concepts if self._foreseen.is_live(iri)]
        marks = []
        for name in dict.fromkeys((OWL.deprecated, *MARKING, *names.STATUSES, *self._custom)):
            among_live = self._tally(live, name)
            for value, count in self._tally(self._retired, name).items():
                is_telling = 2 * count > len(self._retired) and among_live[value] <= RARE * len(live)
                if is_telling and (name not in MARKING or self._holds_the_deprecated(name, value)):
                    marks.append((name, value))
        if not any(name in (OWL.deprecated, *names.STATUSES, *self._custom) for name, _ in marks):
            marks.append((OWL.deprecated, TRUE))
        return marks

    def _holds_the_deprecated(self, name: str, value: Term) -> bool:
        """A few deprecated concepts also share a type, a subset or an old parent by chance."""
        if f"{name} {value}" in self._foreseen.config.retired_by:
            return True
        return bool(RETIRED_STATUS.search(local_name(str(value)))) and not self._foreseen.is_live(str(value))

    def _contradicted(self, concept: str, marks: Collection[tuple[str, Term]]) -> list[Statement]:
        """What says that the concept is in use, such as `owl:deprecated false` or the status "stable"."""
        states = [OWL.deprecated, *(name for name, _ in marks if name in names.STATUSES)]
        return [(concept, name, value) for name in states for value in self._style.values(concept, name)]

    def _replacement(self, heir: str) -> tuple[str, Term]:
        uses = {
            name: [value for value in self._tally(self._retired, name).elements() if _names_concept(value)]
            for name in (*names.RETIREMENTS, *self._custom)
        }
        name = max(uses, key=lambda name: len(uses[name]))
        if not uses[name]:
            return OBO.IAO_0100001 if self._style.is_obo else DCT.isReplacedBy, heir
        is_text = 2 * sum(map(is_iri, uses[name])) < len(uses[name]) and heir.startswith(OBO.iri)
        return name, Literal(local_name(heir).replace("_", ":")) if is_text else heir

    def _relabelled(self, concept: str) -> Iterator[tuple[Statement, Statement]]:
        """Its labels as the master gives them to deprecated concepts, such as "obsolete X", or as rdfs:label."""
        uses = {name: self._tally(self._retired, name) for name in names.LABELS}
        usual = max(uses, key=lambda name: uses[name].total())
        marked = sum(count for text, count in uses[usual].items() if str(text).startswith(OBSOLETE))
        is_marked = 2 * marked > uses[usual].total() if self._retired else self._style.is_obo
        is_demoted = usual == RDFS.label and 2 * uses[SKOS.prefLabel].total() < len(self._retired)
        for name in (SKOS.prefLabel, RDFS.label):
            for text in self._style.values(concept, name):
                if isinstance(text, Literal):
                    prefix = OBSOLETE if is_marked and not text.value.startswith(OBSOLETE) else ""
                    new = concept, RDFS.label if is_demoted else name, text._replace(value=prefix + text.value)
                    if new != (concept, name, text):
                        yield (concept, name, text), new

    def _tally(self, concepts: Collection[str], name: str) -> Counter[Term]:
        return Counter(value for concept in concepts for value in self._style.values(concept, name))


def renamed(statement: Statement, iris: Mapping[str, str]) -> Statement:
    subject, name, value = statement
    if isinstance(value, Some):
        value = value._replace(target=iris.get(value.target, value.target))
    elif isinstance(value, str):
        value = iris.get(value, value)
    return iris.get(subject, subject), name, value


def name_key(text: Literal, language: str) -> tuple[str, str]:
    """What two spellings of one name share. An untagged text is in the given language."""
    return folded(text.value), (text.language or language).lower().partition("-")[0]


def _end(value: Value) -> Term:
    return value.target if isinstance(value, Some) else value


def _names_concept(value: Term) -> bool:
    """OBO may give an identifier as text."""
    return is_iri(value) or ":" in str(value)
