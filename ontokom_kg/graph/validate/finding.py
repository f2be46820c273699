"""One thing that a shape or the reasoner has found."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from ontokom_kg.store.terms import is_iri


class Finding(NamedTuple):
    severity: str  # "violation", "warning" or "info"
    shape: str
    focus: str
    other: Any
    message: str  # may hold {?value} for the focus and {?other}

    @property
    def key(self) -> tuple[str, str, Any]:
        return self.shape, self.focus, self.other

    def explained(self, label: Callable[[str], str]) -> str:
        terms = {"value": self.focus, "other": self.other}
        named = {name: label(term) if is_iri(term) else str(term) for name, term in terms.items()}
        return re.sub(r"\{\?(value|other)\}", lambda found: f'"{named[found[1]]}"', self.message)
