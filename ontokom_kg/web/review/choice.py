"""A suggestion as a form names it: in full, never by its place on the page, and with its concept as it was seen."""

import json
from typing import NamedTuple

from flask import abort

from ontokom_kg.suggestions.kinds import KINDS
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot


class Choice(NamedTuple):
    kind: str
    concept: str
    relation: str = ""
    target: str = ""
    old: str = ""
    seen: str = ""  # the concept's stamp

    @classmethod
    def of(cls, now: Snapshot, suggestion: Suggestion) -> "Choice":
        return cls(*suggestion.key, seen=now.stamp(suggestion.concept))  # type: ignore[misc]

    @classmethod
    def read(cls, text: str) -> "Choice":
        try:
            choice = cls(*map(str, json.loads(text)))
        except (ValueError, TypeError):
            choice = None
        if not choice or choice.kind not in KINDS:
            abort(400, "That names no suggestion. Load the page again.")
        return choice

    def __str__(self) -> str:
        return json.dumps(self, ensure_ascii=False)

    def suggestion(self, now: Snapshot) -> Suggestion:
        """Our record of it, or else that of a reviewer's own choice."""
        named = Suggestion(self.concept, self.target, kind=self.kind, relation=self.relation, old=self.old)
        if recorded := now.ledger.same(named):
            return recorded
        own = KINDS[self.kind].chosen(now, self.concept, self.target)
        own = own._replace(relation=self.relation or own.relation, old=self.old or own.old)
        return now.ledger.same(own) or own
