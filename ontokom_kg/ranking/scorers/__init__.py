"""The ways to score a candidate parent, by name. A scorer is imported when first used, so this list loads at once."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from ontokom_kg.errors import InputError

if TYPE_CHECKING:
    from ontokom_kg.ranking.scorers.base import Scorer

SCORERS = {  # a module of this package, and its class
    "network": "network:Network",
    "cnn": "cnn:OffsetCnn",
    "nearest": "nearest:Nearest",
    "head": "head:HeadWord",
    "synonym": "paper.synonym:SharedNeighbours",
    "offset": "paper.offset:NearestOffset",
    "svm": "paper.svm:Svm",
    "ctree": "paper.ctree:ConditionalTree",
    "paper-cnn": "paper.cnn:PaperCnn",
}
BLENDS = {"default": ("network", "cnn")}  # the first scores every candidate, and the others its best few
NAMES = (*BLENDS, *SCORERS)


def parts_of(name: str) -> tuple[str, ...]:
    """The scorers behind a name that a user gave."""
    if name not in NAMES:
        raise InputError(f"There is no scorer {name!r}. Choose one of: {', '.join(NAMES)}.")
    return BLENDS.get(name, (name,))


def scorer_class(name: str) -> "type[Scorer]":
    return resolve_name(f"{__name__}.{SCORERS[name]}")


def usable_parts(name: str, links: int) -> list[str]:
    """The scorers behind a name that can learn from so many links, counting one for each linked concept."""
    first, *others = parts_of(name)
    if links < scorer_class(first).MIN_LINKS:
        raise InputError(
            f"The scorer {name!r} learns from at least {scorer_class(first).MIN_LINKS} links, and there are {links}. "
            "Use the default scorer, which needs none."
        )
    return [first, *(other for other in others if links >= scorer_class(other).MIN_LINKS)]
