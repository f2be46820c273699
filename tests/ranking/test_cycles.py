from ontokom_kg.ranking.cycles import settle
from ontokom_kg.ranking.training import episodes as episodes
from ontokom_kg.types import Candidate
from tests.ranking.support import tree


def test_the_surer_concept_keeps_its_choice_and_no_cycle_forms():
    wishes = {
        1: [Candidate(2, 0.6), Candidate(0, 0.1)],
        2: [Candidate(3, 0.9)],  # a child of 1
        4: [Candidate(5, 0.8)],
        5: [Candidate(4, 0.7)],
    }
    assert settle(tree(6, [(3, 1)]), wishes) == {1: [Candidate(0, 0.1)], 2: wishes[2], 4: wishes[4]}
