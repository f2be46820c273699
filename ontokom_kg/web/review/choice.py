"""A suggestion as a form names it: in full, never by its place on the page, and with its concept as it was seen."""

import json
from typing import NamedTuple

from flask import abort

from ontokom_kg.suggestions.kinds import KINDS
from ontokom_kg.suggestions.record import Suggestion
from ontokom_kg.suggestions.snapshot import Snapshot
from ontokom_kg.workflows.review.decisions import named


class Choice(NamedTuple):
    kind: str
    concept: str
    relation: str = ""
    target: str = ""
    old: str = ""
    seen: str = ""  # the concept's stamp

    @classmethod
    def of(cls, now: Snapshot, suggestion: Suggestion) -> "Choice":
        s = suggestion
        return cls(s.kind, s.concept, s.relation, s.target, s.old, seen=now.stamp(s.concept))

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
        bare = Suggestion(self.concept, self.target, kind=self.kind, relation=self.relation, old=self.old)
        return now.ledger.same(bare) or named(now, self.concept, self.target, self.kind, self.old, self.relation)
