import gc
import graphlib
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from ontokom_kg.errors import InputError, MissingError
from ontokom_kg.ranking import evaluation
from ontokom_kg.ranking.features.concepts import ConceptIndex
from ontokom_kg.ranking.model import Model
from ontokom_kg.types import Concept, Doubt, Encoders, Hierarchy, Verdict
from ontokom_kg.vectors.words import WordVectors
from tests.ranking.support import terms, train


@pytest.fixture(scope="module")
def trained(given):
    return train(*given)


@pytest.fixture(scope="module")
def untrained(given):
    return train(terms("tree", "car"), given[1])


def unlinked(hierarchy):
    return sorted(set(range(len(hierarchy.concepts))) - {child for child, _ in hierarchy.links} - hierarchy.tops)


def parents(ranker, hierarchy, encoder, concept, top=10):
    (row,) = ranker.rank(hierarchy, encoder, [concept], top)
    return [candidate.parent for candidate in row]


def test_a_term_added_after_training_is_placed_with_evidence(given, trained):
    hierarchy, encoder = given
    term = Concept("urn:new", "sawtooth oak", "An oak of eastern Asia with bristly leaves.")
    shifted = Hierarchy(
        [term, *hierarchy.concepts],
        [(child + 1, parent + 1) for child, parent in hierarchy.links],
        frozenset(top + 1 for top in hierarchy.tops),
    )
    (row,) = trained.rank(shifted, encoder, [0], 5)
    assert shifted.concepts[row[0].parent].label.lower() == "oak"
    assert "named in its definition" in row[0].evidence
    assert any("under this parent" in reason for reason in row[0].evidence)
    assert all(0 < candidate.scores["cnn"] < 1 and candidate.evidence for candidate in row)
    confidences = [candidate.confidence for candidate in row]
    assert confidences == sorted(confidences, reverse=True)
    assert confidences[0] > 0.8 > 0.2 > confidences[-1]


def test_a_saved_model_ranks_alike_without_torch(given, trained, tmp_path):
    trained.save(tmp_path)
    loaded, asked = Model.load(tmp_path), unlinked(given[0])
    assert loaded.rank(*given, asked, 3) == trained.rank(*given, asked, 3)
    assert (loaded.curve, loaded.threshold(0.9)) == (trained.curve, trained.threshold(0.9))
    script = f"""if True:
        import sys, pathlib
        from ontokom_kg.ranking.model import Model
        from ontokom_kg.types import *
        from ontokom_kg.vectors.encoder import open_encoder
        encoder = Encoders(open_encoder("auto", "en", pathlib.Path({str(tmp_path)!r})))
        hierarchy = Hierarchy([Concept("a", "oak"), Concept("b", "tree")], [])
        [[best]] = Model.load(pathlib.Path({str(tmp_path)!r})).rank(hierarchy, encoder, [0], 1)
        print(best.parent, sorted({{"torch", "sklearn"}} & sys.modules.keys()))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 []\n"
    (tmp_path / "cnn-0.safetensors").write_text("cut")
    with pytest.raises(MissingError, match="Train a new one"):
        Model.load(tmp_path)


def test_the_seed_decides_the_model(given):
    small = replace(given[0], links=given[0].links[:40])
    first, again, other = (train(small, given[1], seed=seed).rank(*given, [0], 3) for seed in (1, 1, 2))
    assert first == again != other


def test_precision_is_measured_on_the_example(trained):
    assert 0.8 <= trained.threshold(0.9) < 1
    assert trained.why_no_threshold(0.9) == ""
    assert trained.threshold(0.9999) is None
    assert "0.9999" in trained.why_no_threshold(0.9999)


def test_nothing_is_sure_with_few_links_or_mostly_unlinked_concepts(given, untrained):
    hierarchy, encoders = given
    assert untrained.threshold(0.5) is None
    assert "there are 0" in untrained.why_no_threshold(0.5)
    few = train(replace(hierarchy, links=hierarchy.links[:290]), encoders, scorer="head")
    assert few.threshold(0.5) is None
    assert "takes about 300 concepts" in few.why_no_threshold(0.5)
    crowded = replace(hierarchy, concepts=[*hierarchy.concepts, *terms(*["thing"] * 400).concepts])
    assert "More concepts are unlinked" in train(crowded, encoders, scorer="head").why_no_threshold(0.5)


def test_a_closed_gate_is_explained(trained):
    verdicts = [Verdict(n, 0, 1, 0.95, accepted=n < 12) for n in range(20)]
    assert trained.threshold(0.9, verdicts) is None
    assert "12 of the last 20" in trained.why_no_threshold(0.9, verdicts)


def test_verdicts_do_not_flatter_the_precision_on_hidden_links(given):
    hierarchy, encoders = given
    passed_over = [Verdict(child, abs(child - 1), 2, 0.1, accepted=False) for child, _ in hierarchy.links]
    plain, judged = (
        train(h, encoders, scorer="nearest") for h in (hierarchy, replace(hierarchy, verdicts=passed_over))
    )
    assert judged.curve == plain.curve


def test_a_lone_arrival_is_asserted_only_if_all_but_certain(given, trained):
    hierarchy, encoders = given
    truck, *others = sorted(unlinked(hierarchy), key=lambda n: hierarchy.concepts[n].label != "garbage truck")
    [[best]] = trained.rank(replace(hierarchy, tops=hierarchy.tops.union(others)), encoders, [truck], 1)
    assert (hierarchy.concepts[best.parent].label, best.doubt) == ("truck", Doubt.FEW_ARRIVALS)
    assert best.confidence > trained.threshold(0.9, [], best.doubt) == 0.99


def test_links_that_nobody_checked_measure_nothing(given):
    drafted = replace(given[0], unmeasured=frozenset(child for child, _ in given[0].links))
    ranker = train(drafted, given[1], scorer="head")
    assert ranker.threshold(0.5) is None
    assert "there are 0" in ranker.why_no_threshold(0.5)


def test_bare_terms_become_one_tree(given, untrained):
    labels = ["tree", "oak tree", "pine tree", "vehicle", "car", "sports car", "racing car", "plant"]
    ranked = untrained.rank(terms(*labels), given[1], range(len(labels)), 3)
    found = {labels[child]: [labels[row[0].parent]] for child, row in enumerate(ranked) if row}
    assert len(found) == len(labels) - 1
    assert len(list(graphlib.TopologicalSorter(found).static_order())) == len(labels)  # it raises on a cycle
    assert found["oak tree"] == ["tree"]
    assert found["sports car"] == ["car"]


def test_descendants_other_schemes_barred_and_rejected_parents_are_never_offered(given, untrained):
    hierarchy = terms("car", "sports car", "roadster", "vehicle", "motor vehicle", "machine", "auto", "thing")
    schemes = {0: {"a"}, 3: {"b"}, 5: {"a", "b"}}
    hierarchy = replace(
        hierarchy,
        concepts=[c._replace(schemes=frozenset(schemes.get(n, ()))) for n, c in enumerate(hierarchy.concepts)],
        links=[(1, 0), (2, 1), (1, 2)],
        verdicts=[Verdict(0, 4, 1, 0.5, accepted=False)],
        barred=frozenset({6}),
    )
    assert sorted(parents(untrained, hierarchy, given[1], 0)) == [5, 7]


def test_a_duplicate_is_flagged_and_shown(given, untrained):
    labels = "Sports cars", "car for sport", "vitamin A", "car", "sports car", "vitamin", "racing car"
    hierarchy = terms(*labels, links=[(4, 3), (6, 3)])
    flagged = [[c.parent for c in row if c.duplicate] for row in untrained.rank(hierarchy, given[1], [0, 1, 2], 2)]
    assert list(map(len, flagged)) == [1, 1, 0]
    assert {flagged[0][0], flagged[1][0]} <= {0, 1, 4}


def test_rejections_lower_the_confidence(given, trained):
    hierarchy, encoder = given
    asked, *others = unlinked(hierarchy)
    reviews = [Verdict(child, 0, 1, 0.9, accepted=False, score=2.2) for child in others]
    [[before]], [[after]] = (
        trained.rank(h, encoder, [asked], 1) for h in (hierarchy, replace(hierarchy, verdicts=reviews))
    )
    assert (after.parent, after.score) == (before.parent, before.score)
    assert after.confidence < before.confidence


@pytest.mark.parametrize("labels", [["oak"], ["oak", "oak"], ["?", "-", "of the", "象"]])
def test_tiny_and_odd_vocabularies(given, untrained, labels):
    ranked = untrained.rank(terms(*labels), given[1], range(len(labels)), 100)
    assert sum(map(bool, ranked)) == len(labels) - 1
    assert all(0 <= candidate.confidence <= 1 for row in ranked for candidate in row)


def test_deep_wide_cyclic_and_repetitive_hierarchies_with_short_vectors():
    words = [f"w{n}" for n in range(1000)]
    encoder = Encoders(
        WordVectors([*words, "same"], np.random.default_rng(0).normal(size=(1001, 10)).astype(np.float32))
    )
    links = [(n, (n + 1) % 1000) for n in range(1000)] + [(n, 500) for n in range(1000, 6000)]
    hierarchy = terms(*words, *["same"] * 5001, links=links)
    assert 500 in parents(train(hierarchy, encoder), hierarchy, encoder, 6000, top=3)


def test_ranking_keeps_nothing_alive(given, trained):
    gc.collect()
    trained.rank(*given, unlinked(given[0]), 3)
    assert not any(type(each) is ConceptIndex for each in gc.get_objects())


def test_bad_choices_are_explained(given):
    with pytest.raises(InputError, match="Choose one of: default"):
        train(*given, scorer="best")
    with pytest.raises(InputError, match="Choose one of: normal, high"):
        train(*given, effort="low")
    with pytest.raises(InputError, match="at least 20, where there are 1"):
        train(terms("oak", "tree", links=[(0, 1)]), given[1], scorer="svm")
    with pytest.raises(InputError, match="Link more concepts"):
        evaluation.evaluate(terms("oak", "tree"), given[1])


def test_evaluation_sets_the_scorer_beside_the_simple_ones(given):
    result = evaluation.evaluate(*given, unlinked(given[0]))
    assert 60 < result.expected < 95
    default, *simple = result.scores
    assert [row["scorer"] for row in result.scores] == ["default", "nearest", "nearest-parent", "head"]
    assert all(default["top1_low"] > row["top1_high"] for row in simple)
    assert default["top1_low"] < default["top1"] <= default["mrr"] <= 100
    assert default["concepts"] <= len({child for child, _ in given[0].links})
    assert result.curve[0]["share"] == 100
    assert result.curve[-1]["precision"] > result.curve[0]["precision"]
