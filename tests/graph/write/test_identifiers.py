import pytest

from ontokom_kg import InputError, config
from ontokom_kg.config import Config
from ontokom_kg.graph.names import OBO, OIO, SKOS
from ontokom_kg.graph.write.identifiers import UUID, in_use, minted
from ontokom_kg.store.terms import Literal

E = "http://e.org/"
PATO = OBO.iri + "PATO_{:07d}"


def mint(labels, names, **settings):
    concepts = {E + name for name in names}
    found = minted({label: label for label in labels}, concepts, concepts, Config(**settings))
    return [iri.removeprefix(E) for iri in found.values()]


def test_numbers_go_on_above_the_highest_so_that_a_deleted_one_stays_free():
    assert mint("ab", ["c1", "c7"], id_pattern=E + "c{}") == ["c8", "c9"]


def test_a_range_of_ones_own_skips_what_is_or_was_in_use():
    triples = [(PATO.format(900), OIO.hasAlternativeId, Literal("PATO:0000010")), (E, SKOS.related, PATO.format(12))]
    taken = in_use(triples) | {PATO.format(13)}
    found = minted({"a": "a", "b": "b"}, [], taken, Config(id_pattern=PATO, id_start=10))
    assert found == {"a": PATO.format(11), "b": PATO.format(14)}


@pytest.mark.parametrize(
    ("names", "pattern"), [(["1", "25", "scheme"], "{}"), (["X_0001", "X_1002", "Y_1"], "X_{:04d}"), (["c2"], "c{}")]
)
def test_numbered_identifiers_need_a_pattern_and_the_proposed_line_works(tmp_path, names, pattern):
    with pytest.raises(InputError, match="numbered") as refusal:
        mint(["saw"], names)
    (tmp_path / "ontokom.toml").write_text(str(refusal.value).splitlines()[-1])
    assert config.read(tmp_path).id_pattern == E + pattern


@pytest.mark.parametrize(
    ("names", "wanted"),
    [
        (["Tool", "HandSaw"], "CremeBruleeTorch"),
        (["tool", "handSaw"], "cremeBruleeTorch"),
        (["tool", "hand-saw"], "creme-brulee-torch"),
        (["tool", "hand_saw", "mp3"], "creme_brulee_torch"),
        (["Tool", "Hand_saw"], "Creme_brulee_torch"),
    ],
)
def test_a_readable_name_follows_the_habit(names, wanted):
    assert mint(["crème brûlée (torch)"], names) == [wanted]


def test_labels_that_look_alike_get_names_of_their_own():
    assert mint(["C++", "C#", "пила", "?"], ["c", "tool"]) == ["c-2", "c-3", "пила", "concept"]


def test_uuids_are_followed_and_repeatable():
    names = ["33ecbcd2-2e90-4b03-808d-d0db5dae02d6"]
    assert UUID.fullmatch(mint(["saw"], names)[0])
    assert mint(["saw"], names) == mint(["saw"], names)


@pytest.mark.parametrize("pattern", [E, E + "{}{}", E + "{:7d}", E + "{0.real}", "C{}"])
def test_a_bad_pattern_is_refused(tmp_path, pattern):
    with pytest.raises(InputError, match="id_pattern"):
        config.read(tmp_path, id_pattern=pattern)
