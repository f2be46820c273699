from tests.support import concepts, link, turtle


def test_a_record_with_a_text_for_its_relation_is_a_finding(project, tmp_path):
    project.load(turtle(tmp_path, concepts("tool", "saw")))
    link(project, ("saw", "tool"))
    project.export(file := tmp_path / "export.nt")
    record = next(line.split()[0] for line in file.read_text().splitlines() if "<urn:ontokom:ns#relation>" in line)
    file.write_text(f'{file.read_text()}{record} <urn:ontokom:ns#relation> "broader" .\n')
    assert "relation In" in [shape for _, _, shape, *_ in project.validate(file).rows]
