from ontokom_kg.graph import checksum
from tests.support import concepts, editing, turtle, workspace


def test_the_version_changes_with_each_edit_and_not_without(any_project, tmp_path):
    any_project.load(turtle(tmp_path, concepts("oak", "tree") + ":oak rdfs:subClassOf [ a owl:Restriction ] ."))
    edits = [
        (":oak skos:broader :tree", ""),
        (":tree skos:broader :oak", ":oak skos:broader :tree"),
        (':oak skos:prefLabel "oak"@de', ":oak skos:prefLabel ?label"),
        (':oak skos:prefLabel "Oak"@de', ":oak skos:prefLabel ?label"),
    ]
    with workspace(any_project) as it:
        for insert, delete in edits:
            before = checksum.version(it.dataset())
            assert checksum.version(it.dataset()) == before
            it.store.update(editing(insert, delete))
            assert checksum.version(it.dataset()) != before
