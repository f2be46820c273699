"""What can be reached in a directed graph."""

from collections.abc import Hashable, Iterable, Mapping
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def reach(steps: Mapping[Node, Iterable[Node]], starts: Iterable[Node]) -> set[Node]:
    """The starts and all that the steps lead to from them. Cycles and great depth do no harm.

    >>> sorted(reach({1: [2], 2: [1, 3], 4: [1]}, [1]))
    [1, 2, 3]
    """
    found = set(starts)
    waiting = list(found)
    while waiting:
        for node in steps.get(waiting.pop(), ()):
            if node not in found:
                found.add(node)
                waiting.append(node)
    return found
