"""A run in the making: a private copy of the vocabulary to change, and the triples that come of those changes."""

from collections.abc import Collection, Mapping
from copy import copy
from dataclasses import replace

from ontokom_kg.graph.edits import NO_EDIT, Edit
from ontokom_kg.graph.names import RDF, SCHEME, SKOS, digest
from ontokom_kg.graph.read.links import EVERY_WAY, link_of, makes_top
from ontokom_kg.graph.reasons import Because, Reason, because
from ontokom_kg.graph.records import SUGGESTION
from ontokom_kg.graph.statements import Statement
from ontokom_kg.store.terms import Triple
from ontokom_kg.suggestions.journal import Step, TermStep
from ontokom_kg.suggestions.kinds import effect_of, kind_of
from ontokom_kg.suggestions.outlook import Outline, Waiting
from ontokom_kg.suggestions.record import Run, Suggestion, Term
from ontokom_kg.suggestions.snapshot import Snapshot, is_seed, snapshot, waiting_effects


class Transaction:
    """`now` always has the changes so far, so that each step is checked against those before it."""

    def __init__(self, before: Snapshot, run: Run, edit: Edit = NO_EDIT) -> None:
        self.before, self.run = before, run
        self.steps: dict[tuple[str, ...], Step] = {}
        self.terms: dict[str, TermStep] = {}
        self.unerased: dict[str, Suggestion] = {}  # terms, each with its merge or discard that was withdrawn
        self.added: dict[Triple, None] = {}  # in order, as a concept's triples are shorter written together
        self.removed: dict[Triple, None] = {}
        self._facts = before.facts.edited(edit, before.config) if edit else before.facts
        # Where our links lie in the user's graph, a triple that the edit adds is theirs from now on.
        self._ceded: Collection[Triple] = {quad[:3] for quad in edit.adds} if before.facts.shared else ()
        self.now = self._copy(replace(before, ledger=before.ledger.copy()))
        self._waiting = Waiting(waiting_effects(before.ledger))
        if self._facts is not before.facts or self._ceded:
            self._rebuild()

    def put(self, new: Suggestion) -> Suggestion:
        """Writes a record, signed by this run, in place of the one with its key."""
        old = self.now.ledger.same(new)
        new = new._replace(
            iri=old.iri if old else new.iri or SUGGESTION + digest(*new.key, size=20),
            run=new.run or self.run.iri,
            exported=new.exported or bool(old and old.exported),
        )
        if not new.pending and not new.decided_in:
            new = new._replace(decided_in=self.run.iri, decided_at=self.run.at)
        if old and old.accepted:
            self._withdraw(old)
            if old.label and not new.label:
                self.unerased[old.concept] = old
        if new.accepted:
            self._enact(new)
        self.now.ledger.put(new)
        self._note(old, new)
        return new

    def drop(self, old: Suggestion) -> None:
        if old.accepted:
            self._withdraw(old)
        self.now.ledger.drop(old)
        self._note(old, None)

    def replace_terms(self, terms: Mapping[str, Term | None]) -> None:
        """None erases a term. One that does not say when it was changed is signed by this run."""
        olds = {iri: self.now.term(iri) for iri in terms}
        changed = {iri: new for iri, new in terms.items() if new != olds[iri]}
        for old in filter(None, map(olds.get, changed)):
            self._change(removed=old.triples)
            del self.now.ledger.terms[old.iri]
        for iri, new in changed.items():
            if new:
                new = self._signed(new)
                self._change(added=sorted(new.triples, key=str))
                self.now.ledger.terms[iri] = new._replace(triples=frozenset())
            first = self.terms[iri].before if iri in self.terms else olds[iri]
            self.terms[iri] = TermStep(iri, first, new.changed_in if new else "")
        if changed:
            self._rebuild()

    def objection(self, suggestion: Suggestion) -> Because | None:
        """What forbids it. One that is in force is judged as if it were not."""
        old = self.now.ledger.same(suggestion)
        if not (old and self.now.holds(old)):
            return self._objection(suggestion)
        self._outline(old, in_force=False)
        try:
            return self._objection(suggestion)
        finally:
            self._outline(old, in_force=True)

    def _objection(self, suggestion: Suggestion) -> Because | None:
        now, kind = self.now, kind_of(suggestion)
        if obstacle := kind.objection(now, suggestion):
            is_merged = obstacle.reason is Reason.DEPRECATED and obstacle.about[0] in now.heirs
            return obstacle._replace(reason=Reason.MERGED) if is_merged else obstacle
        # What we assert must also fit the store as it is until then.
        is_asserted = kind.effect(suggestion).asserted and not suggestion.label
        if self._waiting and is_asserted and kind.objection(self._actual(), suggestion):
            return because(Reason.BEFORE_APPLY)
        return None

    def _actual(self) -> Snapshot:
        twin = copy(self.now)  # which keeps what it has cached
        vars(twin).update(self.now.actual._asdict())
        return twin

    def retire(self, term: str, heir: str) -> None:
        """Keeps the next steps from building on a merged term. Erasing many at once is far quicker than one by one."""
        for outline in (self.now.actual, self.now.outlook):
            outline.retired[term], outline.heirs[term] = "merged", heir

    @property
    def is_far_reaching(self) -> bool:
        """Whether a step so far may bear on other concepts' records."""
        records = (s for step in self.steps.values() for s in step if s and s.accepted)
        return any(effect.waits or effect.erases for effect in map(effect_of, records))

    def finished(self) -> Snapshot:
        return replace(self.now, facts=self._facts.with_ours(self.added, self.removed))

    def _signed(self, term: Term) -> Term:
        if term.changed_in:
            return term
        minted_in = term.run or (self.run.iri if term.triples else "")
        proposed_in = term.proposed_in or (self.run.iri if term.proposal else "")
        return term._replace(run=minted_in, proposed_in=proposed_in, changed_in=self.run.iri)

    def _note(self, old: Suggestion | None, new: Suggestion | None) -> None:
        key = Step(old, new).either.key
        first = self.steps.pop(key).before if key in self.steps else old
        if first != new:
            self.steps[key] = Step(first, new)

    def _enact(self, suggestion: Suggestion) -> None:
        now, effect = self.now, effect_of(suggestion)
        self._outline(suggestion, in_force=True)
        now.claimed.update(filter(self._is_ours, effect.asserted))
        for statement in effect.asserted:
            self._change(added=now.convention.triples(statement))
            if makes_top(statement):
                now.our_tops.add(suggestion.concept)
            if statement[2] == SCHEME:
                self._change(added=[(SCHEME, RDF.type, SKOS.ConceptScheme)])
        if is_seed(suggestion):
            now.seeded.add((suggestion.concept, suggestion.target))
        if suggestion.category in now.categories:
            self._change(added=[(suggestion.category, SKOS.member, suggestion.concept)])
            now.category_of[suggestion.concept] = suggestion.category

    def _withdraw(self, suggestion: Suggestion) -> None:
        now, effect = self.now, effect_of(suggestion)
        self._outline(suggestion, in_force=False)
        now.claimed.difference_update(effect.asserted)
        for statement in effect.asserted:
            self._change(removed=EVERY_WAY.triples(statement))
            if makes_top(statement) and not now.has(statement):
                now.our_tops.discard(suggestion.concept)
        if suggestion.category:
            self._change(removed=[(suggestion.category, SKOS.member, suggestion.concept)])
            now.category_of.pop(suggestion.concept, None)

    def _is_ours(self, statement: Statement) -> bool:
        return not any(triple in self._ceded for triple in EVERY_WAY.triples(statement))

    def _outline(self, suggestion: Suggestion, in_force: bool) -> None:
        """Puts an effect into the links, or takes it out again. The user's own links stay, or come back."""
        now, effect = self.now, effect_of(suggestion)

        def is_own(statement: Statement) -> bool:
            link = link_of(statement)
            return link in now.own if link else now.user_states(statement)

        if effect.waits:
            if in_force:
                self._waiting.enter(suggestion.key, suggestion.concept, effect, now.actual, now.outlook)
            else:
                self._waiting.leave(suggestion.key, now.actual, now.outlook)
            return
        self._waiting.notice(effect)
        for outline in (now.actual, now.outlook):
            if in_force:
                outline.restate(added=effect.adds)
            else:
                outline.restate(removed=[statement for statement in effect.adds if not is_own(statement)])

    def _change(self, added: Collection[Triple] = (), removed: Collection[Triple] = ()) -> None:
        """Notes a change of our links graph."""
        for triple in removed:
            if triple not in self._ceded:
                self.added.pop(triple, None)
                self.removed[triple] = None
                if self._facts.shared or not self._facts.user_states(triple):
                    self.now.structure.discard(triple)
        for triple in added:
            self.removed.pop(triple, None)
            self.added[triple] = None
            self.now.structure.add(triple)

    def _rebuild(self) -> None:
        """Reads `now` anew from the facts. Only links, tops and categories are kept up step by step."""
        facts = self._facts.with_ours(self.added, self.removed)
        self.now = self._copy(snapshot(self.now.config, facts, self.now.ledger, self.now.stored, self._ceded))

    @staticmethod
    def _copy(now: Snapshot) -> Snapshot:
        changing = (*Outline._fields, "actual", "claimed", "structure", "our_tops", "seeded", "category_of")
        return replace(now, **{name: getattr(now, name).copy() for name in changing})
