"""Hierarchy and retirement that are not written as skos:broader and owl:deprecated."""

import random
from itertools import product
from pathlib import Path

import pytest

from ontokom_kg import CheckError, Project
from ontokom_kg.graph import checksum
from ontokom_kg.graph.names import ISO, OWL, STATUSES, local_name
from ontokom_kg.graph.read.implied import by_ancestors
from ontokom_kg.graph.read.links import Links
from ontokom_kg.graph.read.properties import STANDARD
from ontokom_kg.graph.reasons import Reason
from tests.support import EX, classes, concepts, edit, editing, link, linking, states, stored, turtle, workspace

CASES = Path(__file__).parents[2] / "cases"

TREE = concepts("top", "a", "b", "x", "y") + ":a skos:broader :top . :b skos:broader :a .\n"
KIND_OF = ":kindOf rdfs:subPropertyOf skos:broader ."


def labelled(table, state):
    return {row["label"] for row in table if row["state"] == state}


def parents(project):
    with workspace(project) as it:
        own = it.read().own.parents
    return {local_name(child): set(map(local_name, above)) for child, above in own.items()}


@pytest.mark.parametrize(
    ("name", "unlinked", "linked"),
    [
        ("broader-transitive.ttl", {"jig saw"}, {"saw", "drill", "file"}),
        ("broader-subproperty.ttl", {"jig saw"}, {"saw", "drill", "saw blade", "bow saw", "band saw"}),
        ("union-members.ttl", set(), {"tool", "saw", "drill", "nail", "screw"}),
        ("per-scheme.ttl", {"jig saw", "bow saw"}, {"band saw"}),
        ("under-rdfs-class.ttl", {"safety rule"}, {"saw"}),
        ("properties-as-concepts.ttl", {"jig saw"}, {"saw"}),
    ],
)
def test_a_store_a_first_load_and_a_file_give_the_same_states(any_project, name, unlinked, linked):
    path = CASES / "hierarchy" / name
    summary, table = any_project.load(path).summary, any_project.scan()
    assert (labelled(table, "unlinked"), labelled(table, "linked")) == (unlinked, linked)
    assert table.summary.items() <= summary.items()
    assert any_project.scan(path).rows == table.rows


def test_the_overlay_gets_no_unreviewed_link(any_example):
    any_example.load(CASES / "hierarchy/overlay-unreviewed.ttl")
    found = states(any_example.scan())
    placed, retired = ["red-oak", "silver-maple", "blue-spruce"], ["sago-palm", "removal-van", "cargo-bike"]
    assert [found[name] for name in (*placed, *retired)] == ["linked"] * 3 + ["deprecated"] * 3
    any_example.enrich()
    linked = {local_name(subject) for subject, _, _ in stored(any_example).links}
    assert linked
    assert linked.isdisjoint([*placed, *retired, "garbage-truck"])


@pytest.mark.parametrize(
    ("name", "child", "parent"),
    [("broader-transitive.ttl", "tool", "drill"), ("union-members.ttl", "equipment", "saw")],
)
def test_no_cycle_is_closed_through_them(any_project, name, child, parent):
    any_project.load(CASES / "hierarchy" / name)
    with pytest.raises(CheckError, match="cycle"):
        any_project.review_accept(child, parent)


def test_the_members_of_a_union_lie_under_it(project):
    project.load(CASES / "hierarchy/union-members.ttl")
    under = {"tool": "thing", "saw": "tool", "drill": "tool", "nail": "fixing", "screw": "fixing"}
    assert parents(project) == {child: {parent} for child, parent in under.items()}


def test_all_pairs_of_three_disjoint_classes_stay_disjoint(any_project, tmp_path):
    any_project.load(CASES / "formats/disjoint.owl")
    any_project.export(copy := tmp_path / "copy.ttl")
    (again := Project(tmp_path / "again")).init()
    again.load(copy)
    for project, pair in product((any_project, again), (("Cat", "Dog"), ("Bird", "Cat"), ("Bird", "Dog"))):
        with pytest.raises(CheckError, match="disjoint"):
            project.review_accept("Puppy", *pair)


def test_a_property_is_neither_placed_among_things_nor_their_parent(any_project, tmp_path):
    any_project.load(CASES / "hierarchy/properties-as-concepts.ttl")
    suggested = {(row["label"], row["parent_label"]) for row in any_project.suggest(scorer="nearest")}
    assert suggested == {("jig saw", "saw"), ("jig saw", "tool")}


def test_a_vocabulary_of_properties_keeps_them(tmp_path):
    text = concepts("role", "author", "editor") + ":author a rdf:Property . :editor a owl:ObjectProperty ."
    assert set(states(Project(tmp_path).scan(turtle(tmp_path, text)))) == {"role", "author", "editor"}


def test_a_closure_gives_only_the_nearest_ancestors_as_parents(project, tmp_path):
    project.load(
        turtle(tmp_path, TREE + ":x skos:broaderTransitive :x, :b, :a, :top . :top skos:narrowerTransitive :b .")
    )
    assert parents(project) == {"a": {"top"}, "b": {"a"}, "x": {"b"}}
    assert project.validate().rows == []


@pytest.mark.parametrize("seed", range(40))
def test_thinning_out_ancestors_loses_none_and_leaves_none_to_spare(seed):
    chance, has_cycles = random.Random(seed), seed % 2
    pairs = [(a, b) for a, b in product("abcdefgh", repeat=2) if a < b or (has_cycles and a != b)]
    direct, ancestors = set(chance.sample(pairs, 3)), set(chance.sample(pairs, 14))
    nearest = by_ancestors(ancestors, direct)
    full, thinned = Links(direct | ancestors), Links(direct | nearest)
    assert all(thinned.above(concept) == full.above(concept) for concept in "abcdefgh")
    for child, parent in () if has_cycles else nearest:
        assert parent not in Links((direct | nearest) - {(child, parent)}).above(child)


def test_a_closure_over_our_link_leaves_it_ours(project, tmp_path):
    project.load(turtle(tmp_path, TREE))
    link(project, ("x", "b"))
    edit(project, ":x skos:broaderTransitive :b, :a, :top")
    assert "x" not in parents(project)


def test_a_declaration_counts_for_the_other_files_of_a_load_and_for_later_ones(project, tmp_path):
    first = turtle(tmp_path, TREE + ":x :kindOf :a ."), turtle(tmp_path, KIND_OF, "schema.ttl")
    assert project.load(*first).summary["unlinked"] == 1
    link(project, ("y", "b"))
    project.load(turtle(tmp_path, ":y :sortOf :a . :sortOf rdfs:subPropertyOf :kindOf .", "more.ttl"))
    assert stored(project).links == set()


@pytest.mark.parametrize(
    ("before", "meanwhile"),
    [
        ("", ":top skos:broaderTransitive :x"),
        ("", f":x <{ISO.narrowerGeneric}> :top"),
        (KIND_OF, ":top :kindOf :x"),
        (":top :kindOf :x .", KIND_OF),
        (":x :has :top ." + KIND_OF, ":kindOf owl:inverseOf :has"),
        ("", f':b <{STATUSES[0]}> "deprecated"'),
        ("", ":top skos:relatedMatch :x"),
    ],
)
def test_an_edit_after_the_reading_stops_the_write_and_wakes_the_daemon(any_project, tmp_path, before, meanwhile):
    any_project.load(turtle(tmp_path, TREE + before))
    with workspace(any_project) as it:
        stale, version = it.read(), checksum.version(it.dataset())
        it.store.update(editing(meanwhile))
        assert checksum.version(it.dataset()) != version
        it.commit(stale, linking(("x", "b"), ("y", "a")))
    assert {subject for subject, _, _ in stored(any_project).links} == {EX + "y"}


def test_a_union_written_after_the_reading_stops_the_write(any_project, tmp_path):
    any_project.load(turtle(tmp_path, classes("a", "b", "x") + ":b rdfs:subClassOf :a ."))
    with workspace(any_project) as it:
        stale = it.read()
        it.store.update(editing(f":x <{OWL.equivalentClass}> [ owl:unionOf ( :a ) ]"))
        [blocked] = it.commit(stale, linking(("x", "b"))).blocked
    assert blocked.held.reason is Reason.CYCLE


def test_the_named_queries_follow_the_standard_properties(any_project, tmp_path):
    names = [name for name in STANDARD if not name.endswith("Extended")]  # Getty has those beside its direct ones
    chain = [f"c{number}" for number in range(len(names) + 1)]
    text = concepts("x", *chain)
    for name, child, parent in zip(names, chain, chain[1:], strict=False):
        text += f":{child} <{name}> :{parent} ." if STANDARD[name].upward else f":{parent} <{name}> :{child} ."
    any_project.load(turtle(tmp_path, text))
    assert len(any_project.query(named="ancestors", concept=chain[0])) == len(names)
    assert len(any_project.query(named="descendants", concept=chain[-1])) == len(names)
    assert [row["label"] for row in any_project.query(named="unlinked")] == ["x"]
