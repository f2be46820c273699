"""Follows the master: which earlier copy a vocabulary file replaces, and the edit that comes of it."""

import operator
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce
from typing import Literal, NamedTuple

import pyoxigraph as ox

from ontokom_kg.errors import CheckError, InputError
from ontokom_kg.graph.blanks import is_blank
from ontokom_kg.graph.dataset import Dataset
from ontokom_kg.graph.edits import Edit, Keyed, Quad, from_oxigraph, in_store, keyed, towards
from ontokom_kg.graph.files.copies import About, Copies, as_nquads, key_of, name_of
from ontokom_kg.graph.names import local_name
from ontokom_kg.graph.read.facts import Facts
from ontokom_kg.graph.read.links import grouped
from ontokom_kg.reachability import reach
from ontokom_kg.store.terms import node
from ontokom_kg.suggestions.ledger import Ledger
from ontokom_kg.suggestions.record import Run
from ontokom_kg.suggestions.snapshot import Snapshot, among
from ontokom_kg.suggestions.write.change import Change
from ontokom_kg.workflows.load.arrivals import Arrival
from ontokom_kg.workflows.load.backups import placed, without_records

Mode = Literal["replace", "add"] | None
EARLIER = "earlier.nq"  # stands for a copy that the project does not have
KEPT_COPIES = 10  # replaced ones, for undo
CHOOSE = "Give --replace if this file takes its place, or --add to keep both."


class File(NamedTuple):
    arrival: Arrival
    data: bytes
    about: About

    @property
    def name(self) -> str:
        return self.arrival.path.name


def current(ledger: Ledger) -> dict[str, Run]:
    """The keys of the copies that the vocabulary now consists of, each with the run that loaded it."""
    found: dict[str, Run] = {}
    for run in reversed(ledger.history()):
        if run.stands and (run.loaded or run.replaced):
            found = {key: loader for key, loader in found.items() if key not in run.replaced}
            found |= dict.fromkeys(run.loaded, run)
    return found


def loading(dataset: Dataset, copies: Copies, now: Snapshot, files: Sequence[File], mode: Mode) -> Change:
    """The change that loads the files. Their copies are kept now, since an undo must find them."""
    known = current(now.ledger)
    abouts = {key: copies.about(key) for key in known if key in copies}
    unknown = now.concepts.keys() - now.terms - now.proposed
    unknown.difference_update(*(about.declared for about in abouts.values()))
    olders = {} if mode == "add" else {file.name: _older(file, abouts, unknown, mode) for file in files}
    replaced = {key for keys in olders.values() for key in keys}

    arriving = {key_of(file.name, file.data): file.arrival.quads for file in files}
    leaving = {key: copies.document(key).quads for key in replaced - {EARLIER} - arriving.keys()}
    if len(files) == len(replaced) == len(leaving) == 1:
        [new_key], [old_key] = arriving, leaving
        arriving[new_key], leaving[old_key] = _narrowed(dataset, now, files[0].arrival, leaving[old_key])
    contents = {key: _keyed(dataset, from_oxigraph(quads)) for key, quads in arriving.items()}
    wanted = _joined(contents.values())
    old = _joined(
        contents[key] if key in contents else _keyed(dataset, from_oxigraph(leaving.pop(key)))
        for key in replaced - {EARLIER}
    )
    stored = in_store(dataset, [*wanted, *old], whole=EARLIER in replaced)
    ours = among({key[:3] for key in stored}, now.ledger) if dataset.shared else set()
    others = _Others(dataset, copies, abouts.keys() - replaced)
    if EARLIER in replaced:
        earlier = others.without(key for key in _namesakes(stored, wanted) if key[:3] not in ours and key not in old)
        old |= {key: stored[key] for key in earlier}
        data = as_nquads(quad for key in earlier for quad in stored[key])
        copies.keep(EARLIER, data, About())
        lost = {key for key in known if key not in copies and name_of(key) in olders}
        replaced = replaced - {EARLIER} | lost | ({key_of(EARLIER, data)} if earlier else set())

    # What was there before a file was added stays when the file goes.
    foreign = {quad for key in replaced & abouts.keys() if not known[key].replaced for quad in copies.present(key)}
    unwanted = others.without(set(old).difference(wanted, foreign))
    edit = towards(stored, wanted, unwanted, again={key for key in wanted if key[:3] in ours} if ours else ())
    if contents.keys() <= known.keys() and replaced <= contents.keys() and not edit:
        return Change("load")
    for file in files:
        key = key_of(file.name, file.data)
        if key not in abouts:
            there = (quad for quad in set(contents[key]).difference(old) if quad in stored and quad[:3] not in ours)
            copies.keep(file.name, file.data, file.about, others.without(there))
        copies.note_missing(key, set(old).difference(stored))
    return Change("load", edit=edit, loaded=list(contents), replaced=list(replaced))


def _narrowed(
    dataset: Dataset, now: Snapshot, arrival: Arrival, older: Collection[ox.Quad]
) -> tuple[Collection[ox.Quad], Collection[ox.Quad]]:
    """A file and its older copy, without the subjects on which they and the store agree. An edit touches few."""
    if dataset.config.server or dataset.shared or dataset.user != [dataset.home] or arrival.has_graphs:
        return arrival.quads, older
    newer = list(arrival.quads)
    subjects = set()
    for quad in set(newer).symmetric_difference(older):
        if ox.BlankNode in (type(quad.subject), type(quad.object)):  # their names depend on all the others
            return newer, older
        subjects.add(quad.subject)
    read = now.facts.user
    lacking = arrival.triples(newer).difference(Facts(read, {}).triples(read), dataset.select("unread", read=read))
    subjects.update(node(subject) for subject, _, _ in lacking)
    return [quad for quad in newer if quad.subject in subjects], [quad for quad in older if quad.subject in subjects]


def swapping(dataset: Dataset, copies: Copies, now: Snapshot, load: Run, back: bool) -> Edit:
    """The edit that takes a load back, or else makes it again."""
    known = current(now.ledger)
    replaced = [key for key in load.replaced if key in copies or not any(EARLIER in k for k in load.replaced)]
    going, coming = (load.loaded, replaced) if back else (replaced, load.loaded)
    later = [run for run in now.ledger.history() if run.stands and run.at > load.at]
    for run in later:
        if not set(run.replaced).isdisjoint([*load.loaded, *load.replaced]) or (not back and run.loaded):
            raise CheckError(f"{name_of(run.loaded[0])} has been loaded since. Undo {run.name} first.")
    if missing := [key for key in (*going, *coming) if key not in copies]:
        raise CheckError(
            f"This project folder has no copy of {name_of(missing[0])} as it was then. "
            "Load the version that you want with --replace."
        )
    wanted, old = (_joined(_content(dataset, copies, key) for key in keys) for keys in (coming, going))
    for quad in (quad for key in going if back for quad in copies.missing(key)):
        wanted.pop(quad, None)
    foreign = {quad for key in going for quad in copies.present(key)}
    others = _Others(dataset, copies, {key for key in known if key in copies}.difference(going))
    unwanted = others.without(set(old).difference(wanted, foreign))
    return towards(in_store(dataset, [*wanted, *old]), wanted, unwanted)


def outdated(ledger: Ledger) -> set[str]:
    """The keys of the copies that are no longer worth their room."""
    replacements = [run for run in ledger.history() if run.replaced]
    needed = {*current(ledger), *(key for run in replacements[:KEPT_COPIES] for key in (*run.loaded, *run.replaced))}
    return {key for run in replacements[KEPT_COPIES:] for key in run.replaced} - needed


def _older(file: File, abouts: Mapping[str, About], unknown: set[str], mode: Mode) -> list[str]:
    """The keys of the copies that the file replaces."""
    named = [key for key in abouts if name_of(key) == file.name]
    if both := [key for key in named if _keeps_most(file.about, abouts[key])]:
        return both
    alike = [key for key, about in abouts.items() if about.declared and _keeps_most(file.about, about)]
    strangers = len(unknown & file.about.declared)
    if mode == "replace":
        if len(alike) > 1:
            names = ", ".join(map(name_of, alike))
            raise InputError(f"{file.name} could replace any of {names}. Give it the name of the one that it replaces.")
        return [*(alike or named), *([EARLIER] if strangers else [])]
    if alike:
        raise InputError(
            f"{file.name} has mostly the concepts of {name_of(alike[0])}, which was loaded before. {CHOOSE}"
        )
    if named:
        raise InputError(f"Another {file.name} was loaded before, and this one lacks most of its concepts. {CHOOSE}")
    if strangers:
        raise InputError(
            f"The store already has {strangers:,} of the concepts of {file.name}, from a file that this project "
            f"does not know. {CHOOSE}"
        )
    return []


def _keeps_most(new: About, old: About) -> bool:
    """A file that only adds to others' concepts goes by those."""
    ours, theirs = (new.declared, old.declared) if old.declared else (new.described, old.described)
    return 2 * len(ours & theirs) > len(theirs) or not theirs


def _namesakes(stored: Keyed, wanted: Keyed) -> list[Quad]:
    """What the store says in the namespaces that a file describes: the best guess at the file's older copy."""

    def namespace(iri: str) -> str:
        return iri.removesuffix(local_name(iri))

    spaces = {(namespace(s), graph) for s, graph in {(key[0], key[3]) for key in wanted} if not is_blank(s)}
    subjects = {s for s, graph in {(key[0], key[3]) for key in stored} if (namespace(s), graph) in spaces}
    steps = [(s, str(o)) for s, _, o, _ in stored if is_blank(o)]
    # An annotated axiom, or a list of disjoint classes, hangs on nothing and points at its subjects.
    steps += [(str(o), s) for s, _, o, _ in stored if is_blank(s) and (is_blank(o) or o in subjects)]
    subjects = reach(grouped(steps), subjects)
    graphs = {graph for _, graph in spaces}
    return [key for key in stored if key[0] in subjects and key[3] in graphs]


class _Others:
    """The other files of the vocabulary, which are read only if a triple may be theirs."""

    def __init__(self, dataset: Dataset, copies: Copies, keys: Iterable[str]) -> None:
        self._unread = (_content(dataset, copies, key) for key in keys)
        self._stated: set[Quad] = set()

    def without(self, quads: Iterable[Quad]) -> list[Quad]:
        quads = list(quads)
        for content in self._unread if quads else ():
            self._stated.update(content)
        return [quad for quad in quads if quad not in self._stated]


def _content(dataset: Dataset, copies: Copies, key: str) -> Keyed:
    return _keyed(dataset, from_oxigraph(copies.document(key).quads))


def _keyed(dataset: Dataset, quads: list[Quad]) -> Keyed:
    return keyed(placed(dataset, without_records(quads)))


def _joined(contents: Iterable[Keyed]) -> Keyed:
    return reduce(operator.ior, contents, {})
