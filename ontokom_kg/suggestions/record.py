"""The three things of which we keep a record: suggestions, terms of ours, and runs."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

from ontokom_kg.graph.names import RUN
from ontokom_kg.graph.reasons import Because, Reason
from ontokom_kg.store.terms import Literal, Triple
from ontokom_kg.types import Concept, Doubt

LISTED = "term list"  # the source of a parent that a person typed beside a term
CHOSEN = "review"  # the source of what a reviewer chose, and no scorer had offered
ADOPTION = "adoption"  # the source of what is left to decide when the master has a term of ours, or seems to


class Status(StrEnum):
    PENDING = "pending"
    ACCEPTED = "accepted"
    REJECTED = "rejected"
    UNDONE = "undone"
    ADOPTED = "adopted"  # the user's own triples now say so
    SUPERSEDED = "superseded"  # they say something else


class Suggestion(NamedTuple):
    """One change for one concept. `commit` fills in the relation, the IRI, the runs and the time."""

    concept: str
    target: str = ""
    status: Status = Status.PENDING
    kind: str = "parent"
    relation: str = ""
    old: str = ""  # what the target is to replace
    texts: tuple[Literal, ...] = ()  # what the concept is to get, in place of a target

    rank: int = 1
    confidence: float = 1.0
    score: float | None = None
    scores: Mapping[str, float] = MappingProxyType({})  # of single scorers, by name
    doubt: Doubt | None = None
    evidence: str = ""
    source: str = ""  # where it came from if no scorer ranked it, such as "wordnet" or "term list"

    held: Because | None = None  # why it is not in force
    reviewer: str = ""
    in_bulk: bool = False  # accepted unseen, so no proof that the confidence was right
    passed_over: bool = False  # rejected only in that another was chosen
    exported: bool = False  # it left us unreviewed, so its return in the master proves nothing
    beside: tuple[str, ...] = ()  # the concept's other places when it was accepted
    category: str = ""  # the category that the concept joined with it

    # What its effect needs from the vocabulary. `Kind.completed` fills these in.
    label: str = ""  # of the term of ours that it erases
    names: tuple[Literal, ...] = ()  # of that term, which the target gets as synonyms
    leaves: tuple[str, ...] = ()  # the schemes that the concept stops heading
    waits: bool = False  # for `apply`, though it takes nothing away

    iri: str = ""
    run: str = ""
    decided_in: str = ""
    decided_at: str = ""

    @property
    def key(self) -> tuple[str, ...]:
        """A ledger has one record for each key."""
        return self.kind, self.concept, self.relation, self.target, self.old

    @property
    def accepted(self) -> bool:
        return self.status is Status.ACCEPTED

    @property
    def pending(self) -> bool:
        return self.status is Status.PENDING

    @property
    def reviewed(self) -> bool:
        return bool(self.reviewer) or self.source == LISTED

    @property
    def is_weighed(self) -> bool:
        """Whether its confidence is an estimate. That of a term list's parent, or of an old seed, is a plain 1."""
        return not self.source or self.confidence < 1

    @property
    def returned(self) -> bool:
        """Whether a reviewer accepted it, and an edit of the vocabulary has sent it back to review."""
        return self.pending and bool(self.reviewer)

    @property
    def lapsed(self) -> bool:
        """Whether it was withdrawn without anybody saying that it is wrong."""
        return self.status is Status.UNDONE and self.held is not None and self.held.reason is not Reason.DELETED

    @property
    def is_open(self) -> bool:
        """Whether no decision on it stands, so that a pass may write it anew."""
        return (self.pending and not self.returned) or self.lapsed

    @property
    def has_erased(self) -> bool:
        """Whether it is why a term of ours is gone."""
        return bool(self.label) and self.status in (Status.ACCEPTED, Status.ADOPTED)

    @property
    def swapped(self) -> "Suggestion":
        return self._replace(concept=self.target, target=self.concept)

    def decided(self, status: Status, reviewer: str = "", held: Because | None = None) -> "Suggestion":
        """The record with a new status, which the run that writes it will sign."""
        bare = self._replace(label="", names=(), leaves=(), waits=False)
        return bare._replace(
            status=status, reviewer=reviewer, held=held, in_bulk=False, passed_over=False, decided_in="", decided_at=""
        )


class Term(NamedTuple):
    """A concept or a category that we minted, or a proposal that may become a concept."""

    iri: str
    triples: frozenset[Triple] = frozenset()  # what our links graph says of it; `Snapshot.term` fills them in
    run: str = ""  # that minted it
    proposal: Concept | None = None
    proposed_in: str = ""
    namesakes: tuple[str, ...] = ()  # concepts that already had its label, and are not the same
    changed_in: str = ""
    need: float | None = None  # of a proposal: how much the vocabulary lacked it


class Run(NamedTuple):
    """One write. Only `undone_by` ever changes."""

    iri: str
    kind: str
    at: str
    model: str = ""
    person: str = ""
    threshold: float | None = None
    links: int = 0  # suggestions that it accepted
    queued: int = 0  # concepts that it put before reviewers
    graphs: tuple[str, ...] = ()  # of the user's, which it read
    loaded: tuple[str, ...] = ()  # copies of vocabulary files, by their keys
    replaced: tuple[str, ...] = ()
    file: str = ""  # the name of the file that it wrote changes to
    journal: str = ""
    undoes: str = ""
    undone_by: str = ""

    @property
    def name(self) -> str:
        return self.iri.removeprefix(RUN)

    @property
    def stands(self) -> bool:
        """Whether it is neither undone nor an undo. An export changes nothing that could be undone."""
        return self.kind not in ("undo", "export") and not self.undone_by
