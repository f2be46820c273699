import numpy as np

from ontokom_kg.ranking.curation.examples import named_siblings
from ontokom_kg.types import Concept

LABELS = "tool", "saw", "drill", "axe", "jigsaw", "cutting tool"
OLD, NEW = np.array([(child, 0) for child in range(1, 5)]), np.array([(5, 0)])


def found(definitions):
    concepts = [Concept(label, label, definition=definitions.get(label, "")) for label in LABELS]
    return {LABELS[f.concept]: (f.target, f.old) for f in named_siblings(concepts, OLD, NEW, least=0.5)}


def test_only_the_examples_of_a_definition_go_under_its_concept():
    assert found({"cutting tool": "Unlike a drill it cuts, such as jigsaws and axes."}) == {
        "jigsaw": (5, 0),
        "axe": (5, 0),
    }
    assert not found({"cutting tool": "Used beside a drill."})


def test_nothing_is_found_where_a_vocabularys_examples_are_siblings():
    old = {"saw": "used with others, such as a drill or an axe"}
    assert not found(old | {"cutting tool": "including axes"})
