"""Leaves out the many concepts that the bundled shapes on labels and parents can find no fault with."""

from collections import Counter
from typing import Any

from ontokom_kg.graph.names import OK, OWL, RDF, RDFS, SKOS, XL
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.store.terms import STRING, Literal

NAMING = (SKOS.prefLabel, RDFS.label)
TEXTS = (*NAMING, SKOS.altLabel, SKOS.hiddenLabel)
SPECIAL = (OWL.deprecated, XL.prefLabel, XL.altLabel, XL.hiddenLabel, XL.literalForm, OK.child)


def without_ordinary(facts: Facts) -> Facts:
    """What is said of the other resources, and the links to them."""
    ordinary = {s for s, _ in facts.pairs(RDF.type)} & {s for s, _ in facts.pairs(*NAMING)}
    ordinary.difference_update(end for pair in facts.pairs(*SPECIAL) for end in pair)
    ordinary -= _oddly_labelled(facts)
    return Facts(
        {
            name: [
                (s, o)
                for s, o in pairs
                if s not in ordinary or not (o in ordinary or name in TEXTS or name == RDF.type)
            ]
            for name, pairs in facts.user.items()
        },
        {},
    )


def _oddly_labelled(facts: Facts) -> set[str]:
    """With a label that occurs twice, two preferred ones in a language, or one that a store may respell."""
    texts = {text for _, text in facts.pairs(*TEXTS)}
    odd = {text for text in texts if not _is_plain(text)}
    found = {s for s, text in facts.pairs(*TEXTS) if text in odd}
    uses = Counter(_spelled(text) if text in odd else text for _, text in facts.pairs(*TEXTS))
    found.update(s for s, text in facts.pairs(*TEXTS) if uses[text] > 1)
    languages = Counter((s, text.language) for s, text in facts.pairs(SKOS.prefLabel) if text not in odd)
    return found | {s for (s, _), count in languages.items() if count > 1}


def _is_plain(text: Any) -> bool:
    return type(text) is Literal and text.datatype == STRING and _spelled(text) == text


def _spelled(text: Any) -> Any:
    """With its language tag as Oxigraph has it."""
    tag = getattr(text, "language", None)
    return text._replace(language=tag.lower().replace("_", "-")) if tag and (not tag.islower() or "_" in tag) else text
