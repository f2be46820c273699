"""Names blank nodes for what they say and where they hang, so that equal graphs get equal names."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from typing import Any

from ontokom_kg.graph.names import digest


def is_blank(term: object) -> bool:
    return type(term) is str and term.startswith("_:")


def stable_names(triples: Iterable[tuple[Any, ...]]) -> dict[str, str]:
    """A change to one class's axioms renames that class's blank nodes alone, which keeps diffs small."""
    says, entries = defaultdict(list), []
    for triple in triples:
        if is_blank(triple[0]):
            says[triple[0]].append(triple[1:3])
        elif is_blank(triple[2]):
            entries.append(triple[:3])
    content = _contents(says)
    inner = {o for pairs in says.values() for _, o in pairs} | {o for _, _, o in entries}
    entries += [("", "", blank) for blank in says if blank not in inner]
    entries.sort(key=lambda entry: (str(entry[0]), entry[1], content.get(entry[2], "")))
    on_cycles = [("", "", blank) for blank in sorted(says, key=content.__getitem__)]

    names: dict[str, str] = {}
    used: Counter[str] = Counter()
    for entry in (*entries, *on_cycles):
        queue = deque([entry])
        while queue:
            above, predicate, blank = queue.popleft()
            if blank not in names:
                name = "_:b" + digest(str(above), predicate, content.get(blank, ""))
                names[blank] = name + (f"x{used[name]}" if used[name] else "")
                used[name] += 1
                below = sorted((p, content.get(o, ""), o) for p, o in says.get(blank, ()) if is_blank(o))
                queue += [(names[blank], p, o) for p, _, o in below]
    return names


def _contents(says: dict[str, list[tuple[str, Any]]]) -> dict[str, str]:
    """A digest of each blank node and all below it. No recursion, as a list can be very long."""
    content: dict[str, str] = {}
    stack = [(blank, False) for blank in says]
    while stack:
        blank, ready = stack.pop()
        if ready:
            parts = (f"{p} {content.get(o, '') if is_blank(o) else _spelled(o)}" for p, o in says[blank])
            content[blank] = digest(*sorted(set(parts)))
        elif blank not in content:
            content[blank] = ""
            stack += [(blank, True), *((o, False) for _, o in says[blank] if o in says)]
    return content


def _spelled(term: Any) -> str:
    # Without the datatype, which a store may have changed.
    return f"{term} {(getattr(term, 'language', '') or '').lower()}"
