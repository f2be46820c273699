"""Files as their publishers released them. benchmarks/published.py runs all of them, through Fuseki too."""

import pytest

from ontokom_kg import CheckError, Project
from tests.owlapi import check
from tests.support import turtle

# The NASA thesaurus is left to the benchmark, for its size.
ANSWERS = {
    "uat-2024.rdf": {"concepts": 2372, "top": 11, "deprecated": 97, "unlinked": 0},
    "uat-2019-narrower-only.ttl": {"concepts": 2097, "unlinked": 0},
    "unesco.ttl": {"concepts": 4420, "unlinked": 0},
    "euroscivoc-xl.ttl": {"concepts": 1016, "linked": 1010, "top": 6},
    "gemet-de.rdf": {"concepts": 5570, "stub": 221, "unlinked": 0},
    "silknow.ttl": {"concepts": 666, "unlinked": 0},
    "pizza.owl": {"unlinked": 0},
    "wine.rdf": {"concepts": 137, "unlinked": 5},
    "schemaorg-30.jsonld": {"stub": 77, "unlinked": 0},
    "edam-2026.owl": {"deprecated": 1120, "unlinked": 0},
    "edam-1.16.owl": {"unlinked": 0},
    "envo-polar.owl": {"unlinked": 23},
    "pato.obo": {"concepts": 2785, "deprecated": 898, "root": 1, "unlinked": 0},
    "cl-edit.owl": {"stub": 254, "unlinked": 0},
    "iot-ap-it.owl": {"concepts": 20},
}
PIZZA = "http://www.co-ode.org/ontologies/pizza/pizza.owl#"


@pytest.mark.parametrize("name", ANSWERS)
def test_scan_gives_the_right_answers(shared, tmp_path, name):
    assert ANSWERS[name].items() <= Project(tmp_path).scan(shared / "vocabularies" / name).summary.items()


def test_pizza_keeps_its_axioms_and_refuses_a_link_against_a_disjointness(shared, project, tmp_path):
    source = shared / "vocabularies/pizza.owl"
    project.load(source)
    project.export(plain := tmp_path / "plain.owl")
    project.load(turtle(tmp_path, ':tofu a owl:Class ; rdfs:label "tofu"@en .'))
    with pytest.raises(CheckError, match="disjoint"):
        project.review_accept("tofu", PIZZA + "CheeseTopping", PIZZA + "MeatTopping")
    project.review_accept("tofu", PIZZA + "VegetableTopping")
    project.export(view := tmp_path / "view.owl", protege=True)
    original, exported, viewed = check.load(source, plain, view)
    assert exported.axioms == original.axioms
    assert (len(viewed.axioms - original.axioms), viewed.axioms > original.axioms) == (1, True)
    assert (viewed.unparsed, viewed.violations) == (original.unparsed, original.violations)
