"""The Python API: a method for each command, with a keyword for each flag."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontokom_kg import config
from ontokom_kg.errors import InputError
from ontokom_kg.graph.files.export import rdf_format
from ontokom_kg.results import Table
from ontokom_kg.store.embedded import EmbeddedStore
from ontokom_kg.types import Progress, quiet
from ontokom_kg.workflows import export, init, query, reports, undo
from ontokom_kg.workflows.load.vocabularies import Mode
from ontokom_kg.workflows.review import decisions
from ontokom_kg.workspace import Workspace, opened

# Most workflows are imported when they are called, so that a short command starts quickly.
if TYPE_CHECKING:
    from ontokom_kg.workflows.placing.evaluate import Evaluation

File = str | Path


class Project:
    """A project folder. Any setting of `ontokom.toml` can be given as a keyword.

    Each call opens the store and closes it again, so other programs can use the project in between.
    """

    def __init__(self, folder: File = ".", progress: Progress = quiet, **settings: Any) -> None:
        self.folder, self.progress, self.settings = Path(folder), progress, settings

    def _flags(self, settings: dict[str, Any]) -> dict[str, Any]:
        return self.settings | {key: value for key, value in settings.items() if value is not None}

    def _open(
        self, file: File | None = None, whole: bool = False, **settings: Any
    ) -> AbstractContextManager[Workspace]:
        flags = self._flags(settings)
        if file is None:
            if "encoding" in flags:
                raise InputError("--encoding is for a term list. Name the file, or leave it out.")
            return opened(self.folder, self.progress, **flags)
        from ontokom_kg.workflows.load.command import opened_file

        return opened_file(self.folder, self.progress, file, whole, **flags)

    def init(self, **settings: Any) -> Table:
        """Make the project, for example with `store=URL` and `graph=IRI`."""
        return init.init(self.folder, self.progress, **(self.settings | settings))

    def load(
        self,
        *files: File,
        replace: bool = False,
        add: bool = False,
        language: str | None = None,
        encoding: str | None = None,
    ) -> Table:
        """Load vocabularies or term lists. A vocabulary file that was loaded before replaces its older copy."""
        from ontokom_kg.workflows.load.command import load
        from ontokom_kg.workflows.load.term_lists.reading import ListOptions

        if replace and add:
            raise InputError("--replace and --add contradict each other. Give one of them.")
        mode: Mode = "replace" if replace else "add" if add else None
        with self._open() as workspace:
            return load(workspace, [Path(file) for file in files], mode, ListOptions(language or "", encoding or ""))

    def scan(self, file: File | None = None, **settings: Any) -> Table:
        """Each concept's state, and the reason."""
        with self._open(file, **settings) as workspace:
            return reports.scan(workspace, workspace.read(queue=False))

    def suggest(
        self,
        file: File | None = None,
        *,
        term: str | Sequence[str] = (),
        top: int = 5,
        above: float = 0,
        explain: bool = False,
        children: bool = False,
        **settings: Any,
    ) -> Table:
        """Rank parents for the unlinked concepts, or for new terms. Nothing is written to the store."""
        from ontokom_kg.workflows.placing import suggest

        with self._open(file, **settings) as workspace:
            return suggest.suggest(workspace, [term] if isinstance(term, str) else term, top, above, explain, children)

    def audit(
        self,
        file: File | None = None,
        *,
        kind: str | Sequence[str] = (),
        top: int = 1,
        above: float = 0.5,
        queue: bool = False,
        **settings: Any,
    ) -> Table:
        """Find duplicates, wrong links and missing relations. Only with `queue` is anything written."""
        from ontokom_kg.workflows.audit import audit

        with self._open(file, **settings) as workspace:
            return audit(workspace, [kind] if isinstance(kind, str) else kind, top, above, queue)

    def evaluate(self, file: File | None = None, *, plot: File | None = None, **settings: Any) -> "Evaluation":
        """Hide known links and find them again. The table's `curve` has precision by confidence."""
        from ontokom_kg.workflows.placing import evaluate

        with self._open(file, **settings) as workspace:
            return evaluate.evaluate(workspace, Path(plot) if plot else None)

    def enrich(
        self, *, dry_run: bool = False, review_only: bool = False, force: bool = False, **settings: Any
    ) -> Table:
        """One pass: assert the sure links and queue the rest. `precision` and `limit` are settings."""
        from ontokom_kg.notify.notifier import Notifier
        from ontokom_kg.workflows.placing import enrich

        run_pass = partial(enrich.enrich, dry_run=dry_run, review_only=review_only, force=force)
        if dry_run:
            with self._open(**settings) as workspace:
                return run_pass(workspace)
        with Notifier(self.folder, config.read(self.folder, **self._flags(settings))) as notifier:
            with self._open(**settings) as workspace:
                table = notifier.watch(workspace, run_pass)
                if reports.overdue(workspace):
                    workspace.remember("daemon", None)
            return table

    def review_list(self, *, asserted: bool = False) -> Table:
        """The suggestions that wait or, with `asserted`, the links that nobody has reviewed."""
        from ontokom_kg.workflows.review import sheet

        with self._open() as workspace:
            return sheet.listing(workspace.read(), asserted)

    def review_accept(
        self,
        concept: str | None = None,
        *parents: str,
        above: float | None = None,
        dry_run: bool = False,
        **settings: Any,
    ) -> Table:
        """Accept a concept's first suggestion or the parents named; or every first suggestion `above` a confidence."""
        if (concept is None) == (above is None):
            raise InputError("Name a concept, or give --above a confidence, but not both.")
        with self._open(**settings) as workspace:
            if concept is None:
                return decisions.accept_above(workspace, above or 0, dry_run)
            now = workspace.read()
            made = decisions.accepting(now, now.find(concept), [now.find(parent) for parent in parents])
            return decisions.checked(decisions.decide(workspace, now, [made], workspace.person, dry_run)[0])

    def review_reject(self, concept: str, *parents: str, **settings: Any) -> Table:
        """Reject the parents named. With none, withdraw the concept's links of ours, or else reject all suggestions."""
        with self._open(**settings) as workspace:
            now = workspace.read()
            made = decisions.rejecting(now, now.find_recorded(concept), list(map(now.find_recorded, parents)))
            return decisions.checked(decisions.decide(workspace, now, [made], workspace.person)[0])

    def review_top(self, concept: str, **settings: Any) -> Table:
        """Make a concept a top concept."""
        return self._choose("top", [concept], settings)

    def review_discard(self, *concepts: str, **settings: Any) -> Table:
        """Take terms of ours out of the vocabulary. They are not added or proposed again."""
        return self._choose("discard", concepts, settings)

    def review_merge(self, concept: str, target: str | None = None, **settings: Any) -> Table:
        """Merge a concept into the target or, with none, into the one that was suggested."""
        return self._change("merge", concept, target, settings)

    def review_move(self, concept: str, parent: str, *, old: str | None = None, **settings: Any) -> Table:
        """Move a concept under a parent. It leaves `old`: by default its only parent, and with "" none."""
        return self._change("move", concept, parent, settings, old=old)

    def review_relate(self, concept: str, target: str, *, relation: str | None = None, **settings: Any) -> Table:
        """Relate a concept to the target. The relation is an IRI or a label, and needed only if there is a choice."""
        return self._change("relate", concept, target, settings, relation=relation or "")

    def review_describe(self, concept: str, *, reject: bool = False, **settings: Any) -> Table:
        """Accept or `reject` the texts that a term of ours had, and that the master's concept lacks."""
        with self._open(**settings) as workspace:
            now = workspace.read()
            made = decisions.describing(now, now.find(concept), reject)
            return decisions.checked(decisions.decide(workspace, now, [made], workspace.person)[0])

    def _change(
        self,
        kind: str,
        concept: str,
        target: str | None,
        settings: dict[str, Any],
        old: str | None = None,
        relation: str = "",
    ) -> Table:
        with self._open(**settings) as workspace:
            now = workspace.read()
            ends = now.find_recorded(concept), kind, "" if target is None else now.find(target)
            made = decisions.choosing(now, *ends, old=old and now.find(old), relation=relation)
            return decisions.checked(decisions.decide(workspace, now, [made], workspace.person)[0])

    def _choose(self, kind: str, concepts: Sequence[str], settings: dict[str, Any]) -> Table:
        with self._open(**settings) as workspace:
            now = workspace.read()
            made = [decisions.choosing(now, iri, kind) for iri in dict.fromkeys(map(now.find, concepts))]
            table = decisions.decide(workspace, now, made, workspace.person)[0]
            return table if table.summary["run"] else decisions.checked(table)

    def review_import(self, file: File, **settings: Any) -> Table:
        """Apply the `decision` column of a sheet that `review_list` saved."""
        from ontokom_kg.workflows.review import sheet

        with self._open(**settings) as workspace:
            return sheet.imported(workspace, Path(file))

    def why(self, concept: str) -> Table:
        """All that was suggested and decided for a concept, given by IRI or label."""
        with self._open() as workspace:
            return reports.why(workspace.read(), concept)

    def undo(self, run: str = "last", **settings: Any) -> Table:
        """Take a run back. Undoing an undo brings its run back."""
        with self._open(**settings) as workspace:
            return undo.undo(workspace, workspace.read(allow_empty=True), run, workspace.person)[0]

    def status(self) -> Table:
        """Counts and runs. It has not `passed` when the daemon's last good pass is overdue."""
        with self._open() as workspace:
            return reports.status(workspace)

    def validate(
        self,
        file: File | None = None,
        *,
        shapes: File | Sequence[File] = (),
        reason: bool = False,
        strict: bool = False,
    ) -> Table:
        """Run the SHACL shapes and, with `reason`, HermiT."""
        from ontokom_kg.workflows.validate import validate

        paths = [Path(path) for path in ([shapes] if isinstance(shapes, File) else shapes)]
        with self._open(file, whole=True) as workspace:
            return validate(workspace, paths, reason, strict or file is not None)

    def query(
        self,
        text: str | None = None,
        *,
        named: str | None = None,
        concept: str | None = None,
        run: str | None = None,
        output: File | None = None,
    ) -> Table:
        """Answer a read-only SPARQL query, or a named one. `output` is an RDF file for CONSTRUCT or DESCRIBE."""
        with self._open() as workspace:
            if named and text is None:
                text = query.named_query(workspace.dataset(), workspace.read(), named, concept, run)
            elif named or not (text and text.strip()):
                raise InputError(f"Give a query, or else --named and one of {', '.join(query.NAMED)}.")
            with query.prepared(text, workspace.dataset().together) as (text, graphs):
                answer = workspace.store.query(text, graphs)
        return query.saved(answer, Path(output)) if output else query.answered(answer)

    def apply(
        self, file: File | None = None, *, dry_run: bool = False, unreviewed: bool = False, **settings: Any
    ) -> Table:
        """Put the reviewed changes into the master: that file or, without one, the vocabulary's graph."""
        from ontokom_kg.workflows.apply import commands

        with self._open(**settings) as workspace:
            if file is None:
                return commands.to_graph(workspace, dry_run, unreviewed)
            return commands.to_file(workspace, Path(file), dry_run, unreviewed)

    def export(
        self,
        output: File,
        *,
        additions: bool = False,
        protege: bool = False,
        changes: bool = False,
        unreviewed: bool = False,
    ) -> Table:
        """Write the vocabulary, our links and their provenance in the format of the file's extension.

        With `changes`, write only what `apply` would put into the master.
        """
        if changes and (additions or protege):
            raise InputError("--changes cannot go with --additions or --protege. Give one of them.")
        if unreviewed and not changes:
            raise InputError("--unreviewed goes with --changes. Any other export has the unreviewed links anyway.")
        if not changes:
            rdf_format(Path(output))
        with self._open() as workspace:
            if changes or additions or protege:
                export.spare_master(workspace, Path(output))
            if changes:
                from ontokom_kg.workflows.apply import commands

                return commands.export_changes(workspace, Path(output), unreviewed)
            return export.export(workspace, Path(output), additions, protege)

    def daemon(
        self, *, every: str | None = None, schedule: str | None = None, review_only: bool = False, **settings: Any
    ) -> None:
        """A pass now and then on the schedule, with the page, until SIGTERM."""
        from ontokom_kg import daemon

        timetable = daemon.timetable(every, schedule)
        with self._open(**settings) as workspace:
            daemon.run(workspace, timetable, review_only)

    def serve(self, **settings: Any) -> None:
        """The page alone, until SIGTERM."""
        from ontokom_kg import daemon

        with self._open(**settings) as workspace:
            daemon.run(workspace, None)

    def pause(self) -> None:
        """Let the daemon skip its passes, also after a restart."""
        with self._open() as workspace:
            workspace.remember("paused", True)

    def resume(self) -> None:
        with self._open() as workspace:
            workspace.remember("paused", False)

    def terms(self, *corpus: File, missing: bool = False, **options: Any) -> Any:
        """The ranked domain terms of some documents. It needs no project, but for those that are `missing` from it."""
        from ontokom_kg.workflows import learn

        if missing:
            with self._open() as workspace:
                return learn.missing(workspace, corpus, **options)
        settings = config.read(self.folder, **self.settings)
        return learn.terms(Workspace(self.folder, settings, EmbeddedStore(), self.progress), corpus, **options)

    def learn(self, *corpus: File, **options: Any) -> Any:
        """Learn a draft ontology from documents, into the store."""
        from ontokom_kg.workflows import learn

        with self._open() as workspace:
            return learn.learn(workspace, corpus, **options)

    def categorize(self, **options: Any) -> Any:
        """Cluster the vocabulary's concepts into categories."""
        from ontokom_kg.workflows import learn

        with self._open() as workspace:
            return learn.categorize(workspace, **options)
