"""The vocabulary as it will be after `apply`. Our own checks go by that, while the store shows none of it yet."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from ontokom_kg.graph.names import SKOS
from ontokom_kg.graph.read.links import NOTHING, Links, link_of
from ontokom_kg.graph.statements import Statement
from ontokom_kg.suggestions.kinds import Effect

Key = tuple[str, ...]  # of a suggestion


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
            self.hand_over(concept, heir)

    def hand_over(self, concept: str, heir: str) -> None:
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

    def neighbours(self, concept: str) -> frozenset[str]:
        return NOTHING.union(
            *(table.get(concept, ()) for table in (self.links.parents, self.links.children, self.related))
        )

    def take_over(self, source: "Outline", one: str, other: str) -> None:
        """Links and relates two concepts as the source does."""
        for link in (one, other), (other, one):
            if (link in source.links) != (link in self.links):
                (self.links.add if link in source.links else self.links.remove)(*link)
        is_related = other in source.related.get(one, NOTHING)
        if is_related != (other in self.related.get(one, NOTHING)):
            self._relate(one, other, is_related)

    def _relate(self, one: str, other: str, is_added: bool) -> None:
        for a, b in ((one, other), (other, one)):
            others = self.related.get(a, NOTHING)
            self.related[a] = others | {b} if is_added else others - {b}


class Waiting:
    """The effects that wait, and the outlook as one of them comes or goes.

    Foreseeing all of them anew each time would be quadratic, so that is left for one that meets another.
    """

    def __init__(self, effects: Mapping[Key, tuple[str, Effect]]) -> None:
        self._effects = dict(effects)
        self._ends: Counter[str] = Counter()  # the concepts that the effects name
        self._pairs: Counter[frozenset[str]] = Counter()  # the two ends of each of their statements
        self._merging: Counter[str] = Counter()  # the merged concepts and their heirs
        self._is_disturbed = False
        for concept, effect in effects.values():
            self._count(concept, effect, 1)

    def __bool__(self) -> bool:
        return bool(self._effects)

    def enter(self, key: Key, concept: str, effect: Effect, actual: Outline, outlook: Outline) -> None:
        is_alone = self._is_alone(concept, effect, actual)
        self._effects[key] = concept, effect
        self._count(concept, effect, 1)
        if not is_alone:
            self._foresee(actual, outlook)
            return
        outlook.restate(effect.adds, effect.removes)
        if effect.heir:
            outlook.hand_over(concept, effect.heir)

    def leave(self, key: Key, actual: Outline, outlook: Outline) -> None:
        concept, effect = self._effects.pop(key)
        self._count(concept, effect, -1)
        if not self._is_alone(concept, effect, actual):
            self._foresee(actual, outlook)
            return
        pairs = _pairs(effect)
        if effect.heir:
            pairs += [frozenset((end, other)) for end in (concept, effect.heir) for other in actual.neighbours(concept)]
            outlook.retired.pop(concept)
            outlook.heirs.pop(concept)
        for pair in pairs:
            outlook.take_over(actual, min(pair), max(pair))

    def notice(self, effect: Effect) -> None:
        """Of an effect that does not wait, and that was put straight into the outlook or taken out."""
        self._is_disturbed = self._is_disturbed or self._meets(_pairs(effect))

    def _is_alone(self, concept: str, effect: Effect, actual: Outline) -> bool:
        if self._is_disturbed or self._meets(_pairs(effect)):
            return False
        if not effect.heir:
            return True
        is_named = self._ends[concept] or self._ends[effect.heir] or _pairs(effect)
        is_beside_merge = any(self._merging[iri] for end in (concept, effect.heir) for iri in actual.neighbours(end))
        return not (is_named or is_beside_merge or concept in actual.retired)

    def _meets(self, pairs: Iterable[frozenset[str]]) -> bool:
        return any(self._pairs[pair] or any(self._merging[end] for end in pair) for pair in pairs)

    def _foresee(self, actual: Outline, outlook: Outline) -> None:
        outlook.foresee(actual, self._effects.values())
        self._is_disturbed = False

    def _count(self, concept: str, effect: Effect, change: int) -> None:
        for pair in _pairs(effect):
            self._pairs[pair] += change
            self._ends.update(dict.fromkeys(pair, change))
        for end in (concept, effect.heir) if effect.heir else ():
            self._merging[end] += change
            self._ends[end] += change


def _pairs(effect: Effect) -> list[frozenset[str]]:
    return [frozenset((s, o)) for s, _, o in (*effect.adds, *effect.removes) if type(o) is str]
