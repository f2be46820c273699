import pytest


@pytest.fixture
def master(project, tmp_path):
    def loaded(bone, forelimb="is_a: XO:0"):
        terms = {"part": "", "arm": "is_a: XO:0", "forelimb": forelimb, "organ": "is_a: XO:0", "bone": bone}
        stanzas = (f"[Term]\nid: XO:{n}\nname: {name}\n{more}\n\n" for n, (name, more) in enumerate(terms.items()))
        (path := tmp_path / "body.obo").write_text("".join(stanzas))
        project.load(path)
        return path

    return loaded


def test_a_disjointness_is_handed_over_in_its_own_tag(project, master):
    path = master(bone="is_a: XO:3", forelimb="is_a: XO:0\ndisjoint_from: XO:3")
    project.review_merge("forelimb", "arm")
    project.apply(path)
    assert "disjoint_from: XO:3" in path.read_text().partition("id: XO:2")[0]


def test_a_move_may_take_the_last_use_of_a_qualifier_with_it(project, master):
    path = master(bone='is_a: XO:1 {source="PMID:8"}')
    project.review_move("bone", "organ")
    project.apply(path)
    assert "name: bone\nis_a: XO:3\n" in path.read_text()


def test_kgcl_points_an_old_replacement_at_the_heir(project, master):
    path = master(bone="is_obsolete: true\nreplaced_by: XO:2").with_suffix(".kgcl")
    project.review_merge("forelimb", "arm")
    project.export(path, changes=True)
    edges = [line for line in path.read_text().splitlines() if line.startswith("create edge")]
    assert [("XO_4" in edge, "XO_1" in edge) for edge in edges] == [(True, True)]


def test_a_merge_names_what_it_leaves_to_an_editor(project, master):
    path = master(bone="is_a: XO:2\nintersection_of: XO:3\nintersection_of: part_of XO:2")
    project.review_merge("XO:2", "XO:1")
    assert '"forelimb" is still part of a complex axiom' in project.apply(path).notes[0]


def test_a_link_that_is_handed_over_keeps_its_qualifiers(project, master):
    path = master(bone='is_a: XO:2 {source="PMID:8", dc:creator="AB"} ! forelimb')
    project.review_merge("forelimb", "arm")
    project.apply(path)
    assert 'name: bone\nis_a: XO:1 {source="PMID:8", dc:creator="AB"}\n' in path.read_text()
