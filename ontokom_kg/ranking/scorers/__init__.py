"""The ways to score a candidate parent, by name. A scorer is imported when first used, so this list loads at once."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from ontokom_kg.errors import InputError

if TYPE_CHECKING:
    from ontokom_kg.ranking.scorers.base import Scorer

SCORERS = {  # a module of this package, and its class
    "network": "network:Network",
    "cnn": "cnn:OffsetCnn",
    "adapter": "adapter:Adapter",
    "nearest": "nearest:Nearest",
    "nearest-parent": "nearest:NearestParent",
    "head": "head:HeadWord",
    "synonym": "paper.synonym:SharedNeighbours",
    "offset": "paper.offset:NearestOffset",
    "svm": "paper.svm:Svm",
    "ctree": "paper.ctree:ConditionalTree",
    "paper-cnn": "paper.cnn:PaperCnn",
}
# The first scores every candidate, and the others its best few. The weights hold until hidden links say better.
BLENDS = {"default": {"network": 0.6, "cnn": 0.35, "adapter": 0.35}}
NAMES = (*BLENDS, *SCORERS)


def parts_of(name: str) -> dict[str, float]:
    """The scorers behind a name that a user gave, each with its usual weight."""
    if name not in NAMES:
        raise InputError(f"There is no scorer {name!r}. Choose one of: {', '.join(NAMES)}.")
    return BLENDS.get(name, {name: 1.0})


def scorer_class(name: str) -> "type[Scorer]":
    return resolve_name(f"{__name__}.{SCORERS[name]}")


def usable_parts(name: str, links: int) -> dict[str, float]:
    """The same as `parts_of`, if they can learn from so many links, counting one for each linked concept."""
    parts = parts_of(name)
    needed = max(scorer_class(part).MIN_LINKS for part in parts)
    if links < needed:
        raise InputError(
            f"The scorer {name!r} needs more links to learn from: at least {needed}, where there are {links}. "
            "Use the default scorer, which needs none."
        )
    return parts
