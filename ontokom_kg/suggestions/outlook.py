"""The vocabulary as it will be after `apply`. Our own checks go by that, while the store shows none of it yet."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from ontokom_kg.graph.names import SKOS
from ontokom_kg.graph.read.links import NOTHING, Links, link_of
from ontokom_kg.graph.statements import Statement
from ontokom_kg.suggestions.kinds import Effect


class Outline(NamedTuple):
    """The parts of a vocabulary that a change which waits has a bearing on."""

    links: Links
    related: dict[str, frozenset[str]]
    retired: dict[str, str]
    heirs: dict[str, str]  # each merged concept, with the one that takes over

    def copy(self) -> "Outline":
        return Outline(self.links.copy(), self.related.copy(), self.retired.copy(), self.heirs.copy())

    def restate(self, added: Iterable[Statement] = (), removed: Iterable[Statement] = ()) -> None:
        for statements, is_added in ((removed, False), (added, True)):
            for statement in statements:
                if link := link_of(statement):
                    (self.links.add if is_added else self.links.remove)(*link)
                elif statement[1] == SKOS.related:
                    self._relate(statement[0], str(statement[2]), is_added)

    def foresee(self, actual: "Outline", waiting: Collection[tuple[str, Effect]]) -> None:
        """Becomes what the effects, each with its concept, will make of the actual outline."""
        self.links.parents, self.links.children = dict(actual.links.parents), dict(actual.links.children)
        for name in ("related", "retired", "heirs"):  # in place, since the snapshot shares them
            getattr(self, name).clear()
            getattr(self, name).update(getattr(actual, name))
        self.restate(
            added=[statement for _, effect in waiting for statement in effect.adds],
            removed=[statement for _, effect in waiting for statement in effect.removes],
        )
        for concept, heir in sorted((concept, effect.heir) for concept, effect in waiting if effect.heir):
            self._hand_over(concept, heir)

    def _hand_over(self, concept: str, heir: str) -> None:
        """As graph/write/succession.py does it with the master's triples."""
        links = self.links
        parents, children = links.parents.get(concept, NOTHING), links.children.get(concept, NOTHING)
        for parent in parents:
            links.remove(concept, parent)
            if heir in children and parent != heir:
                links.add(heir, parent)
        for child in children:
            links.remove(child, concept)
            if child != heir:
                links.add(child, heir)
        for other in self.related.get(concept, NOTHING):
            self._relate(concept, other, is_added=False)
            if other not in links.above(heir) and heir not in links.above(other):
                self._relate(heir, other, is_added=True)
        self.retired[concept] = "merged, which waits for `apply`"
        self.heirs[concept] = heir

    def _relate(self, one: str, other: str, is_added: bool) -> None:
        for a, b in ((one, other), (other, one)):
            others = self.related.get(a, NOTHING)
            self.related[a] = others | {b} if is_added else others - {b}
