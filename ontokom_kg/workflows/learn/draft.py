"""Text to terms and word vectors, in stages. One runs when first asked for, and only if its result is not saved."""

from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

import joblib
import numpy as np

from ontokom_kg.arrays import Floats
from ontokom_kg.corpus import terms, tokens
from ontokom_kg.corpus.reading.markup import OPTIONAL_PARSERS
from ontokom_kg.corpus.reading.readers import Reader, find_files
from ontokom_kg.corpus.reading.shards import Workers, write_shards
from ontokom_kg.corpus.relations.patterns import Match
from ontokom_kg.corpus.terms import Ranking, Term
from ontokom_kg.errors import InputError
from ontokom_kg.types import Progress, quiet
from ontokom_kg.vectors.files import load_arrays, save_arrays, saved
from ontokom_kg.vectors.words import WordVectors, train_word2vec
from ontokom_kg.workflows.learn.options import TRAINERS, Options
from ontokom_kg.workflows.learn.stages import Stage, stamps

_JOINED = 100_000  # the best phrases that may become one token
_CHECKPOINT = 3  # epochs
_TRAINED_ON, _EPOCHS = 2_000_000, (5, 50)  # word2vec reads a small corpus more often: so many tokens, within limits


class Draft:
    def __init__(self, corpus: Sequence[Path], root: Path, options: Options, progress: Progress = quiet) -> None:
        self.root, self.options, self.progress = root.resolve(), options, progress
        self.notes: list[str] = []
        self.workers = Workers(options.jobs, options.scheduler, progress)
        self.files = [(path, name) for path, name in find_files(corpus) if self.root not in path.parents]
        if not self.files:
            raise InputError("The corpus holds no files. Name a file or a folder of documents.")
        parsers = [name for name in OPTIONAL_PARSERS if find_spec(name)]
        # A stage's inputs are its own settings and all that the stages before it had.
        self._text_inputs = [
            self.files,
            stamps(path for path, _ in self.files),
            options.encoding,
            options.wiki_category,
            parsers,
        ]
        self._term_inputs = [self._text_inputs, options.top]
        self._token_inputs = [self._text_inputs, options.min_count]
        self._vector_inputs: list = [
            self._token_inputs,
            options.vectors,
            options.dimensions,
            options.window,
            options.epochs,
        ]
        if options.vectors not in TRAINERS:
            self._vector_inputs = stamps([Path(options.vectors)])
        self.inputs = [self._term_inputs, self._vector_inputs]

    @cached_property
    def reading(self) -> dict:
        """The shards' names, and what could not be read."""
        folder = Stage(self.root, "text", self._text_inputs).folder

        def read() -> dict:
            reader, shards = Reader(self.options.encoding, self.options.wiki_category), []
            for shard in write_shards(reader.read(self.files), folder):
                shards.append(shard.name)
                self.progress("Reading", len(shards), 0)
            if not shards:
                in_categories = " in those categories" if self.options.wiki_category else ""
                raise InputError(
                    "\n".join([f"No text{in_categories} could be read from the corpus.", *reader.unreadable[:20]])
                )
            return {"shards": shards, "unreadable": reader.unreadable}

        reading = saved(folder / "reading.npz", read)
        self.notes += [f"Could not read {problem}" for problem in reading["unreadable"]]
        return reading

    @cached_property
    def tagged(self) -> list[Path]:
        shards = [self.root / "text" / name for name in self.reading["shards"]]
        return self.workers.run(
            "Tagging", terms.count_shard, shards, Stage(self.root, "tagged", self._text_inputs).folder
        )

    @cached_property
    def ranking(self) -> Ranking:
        tagged = self.tagged
        ranking = Ranking(**saved(self.root / "tagged" / "ranking.npz", lambda: terms.rank(tagged)._asdict()))
        if not len(ranking.counts):
            raise InputError("No noun phrase occurs twice in the corpus. Give it more running English text.")
        return ranking

    @cached_property
    def _gathered(self) -> dict:
        ranking, folder = self.ranking, Stage(self.root, "terms", self._term_inputs).folder
        keys = ranking.counts["key"][: self.options.top or ranking.usual_top]

        def gather() -> dict:
            parts = self.workers.run(
                "Finding sentences", terms.gather_shard, self.tagged, folder, keys, ranking.acronyms
            )
            return dict(zip(("terms", "matches"), terms.describe(ranking, parts), strict=True))

        return saved(folder / "terms.npz", gather)

    @cached_property
    def terms(self) -> list[Term]:
        return [Term(*fields) for fields in self._gathered["terms"]]

    @cached_property
    def matches(self) -> list[Match]:
        return [Match(*fields) for fields in self._gathered["matches"]]

    @cached_property
    def joined(self) -> list[Path]:
        best, folder = self.ranking.counts[:_JOINED], Stage(self.root, "tokens", self._token_inputs).folder
        keys = best["key"][best["alone"] >= self.options.min_count]
        return self.workers.run("Joining terms", tokens.join_shard, self.tagged, folder, keys, self.ranking.acronyms)

    @cached_property
    def vocabulary(self) -> dict:
        joined, least = self.joined, self.options.min_count
        found = saved(self.root / "tokens" / "vocabulary.npz", lambda: tokens.count_tokens(joined, least))
        if len(found["counts"]) < 2:
            raise InputError(f"Too few words occur {least} times to train vectors. Add text, or lower --min-count.")
        return found

    @cached_property
    def cooccurrences(self) -> list[Path]:
        window, counts = self.options.window, self.vocabulary["counts"]
        folder = Stage(self.root, "cooccurrences", self._token_inputs, window).folder
        shared = self.root / "tokens" / "vocabulary.npz", window
        return self.workers.run(
            f"Pairing {len(counts):,} words", tokens.cooccurrence_shard, self.joined, folder, *shared
        )

    @property
    def words_file(self) -> Path:
        return self.root / "vectors" / "words.npz" if self.options.vectors in TRAINERS else Path(self.options.vectors)

    @cached_property
    def words(self) -> WordVectors:
        options = self.options
        if options.vectors not in TRAINERS:
            return WordVectors.load(options.vectors)
        counts, folder = self.vocabulary["counts"], Stage(self.root, "vectors", self._vector_inputs).folder

        def train() -> dict:
            if options.vectors == "glove":
                vectors = self._glove(folder / "checkpoint.npz", options.epochs or 30)
            else:
                self.progress("Training word2vec", 0, 0)
                epochs = options.epochs or int(np.clip(_TRAINED_ON / sum(counts.values()), *_EPOCHS))
                # One job for each shard at most, so that a book gives the same vectors every time.
                jobs = min(options.jobs or joblib.cpu_count(), len(self.joined))
                settings = options.dimensions, options.window, epochs, jobs
                vectors = train_word2vec(tokens.Lines(self.joined), counts, *settings)
            return {"tokens": list(counts), "vectors": centred(vectors), "forms": self.vocabulary["forms"]}

        words = WordVectors(**saved(self.words_file, train))
        (folder / "checkpoint.npz").unlink(missing_ok=True)
        return words

    def _glove(self, checkpoint: Path, epochs: int) -> Floats:
        from ontokom_kg.vectors import glove

        if checkpoint.exists():
            state = glove.State(**load_arrays(checkpoint))
        else:
            state = glove.start(len(self.vocabulary["counts"]), self.options.dimensions)
        for reached in glove.train(tokens.add_cooccurrences(self.cooccurrences), state, epochs, self.options.jobs):
            if reached.epoch % _CHECKPOINT == 0 and reached.epoch < epochs:
                save_arrays(checkpoint, **reached._asdict())
            self.progress("Training GloVe", reached.epoch, epochs)
        return state.vectors.sum(axis=0)


def centred(vectors: Floats) -> Floats:
    """Without the direction that all words share, which says how common a word is and not what it means."""
    return vectors - vectors.mean(axis=0)
