"""The ways to score a candidate parent, by name. A scorer is imported when first used, so this list loads at once."""

from ontokom_kg.errors import InputError

SCORERS = {
    "network": "network",
    "cnn": "cnn",
    "nearest": "nearest",
    "head": "head",
    "synonym": "paper.synonym",
    "offset": "paper.offset",
    "svm": "paper.svm",
    "ctree": "paper.ctree",
    "paper-cnn": "paper.cnn",
}
BLENDS = {"default": ("network", "cnn")}  # the first scores every candidate, and the others its best few
NAMES = (*BLENDS, *SCORERS)


def parts_of(name: str) -> tuple[str, ...]:
    """The scorers behind a name that a user gave."""
    if name not in NAMES:
        raise InputError(f"There is no scorer {name!r}. Choose one of: {', '.join(NAMES)}.")
    return BLENDS.get(name, (name,))
