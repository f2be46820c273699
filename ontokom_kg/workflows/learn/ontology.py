"""From terms to what an ontology needs: definitions, categories and seeds. Each stage is saved, as the draft's are."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ontokom_kg.arrays import Floats, unit
from ontokom_kg.corpus.relations import clues, definitions
from ontokom_kg.corpus.relations.clues import Clue
from ontokom_kg.corpus.relations.definitions import Definition
from ontokom_kg.corpus.relations.genera import common_genera
from ontokom_kg.corpus.relations.seeds import Seed, ranker_weight, weigh, weigh_pairs
from ontokom_kg.corpus.terms import Term
from ontokom_kg.errors import MissingError
from ontokom_kg.ranking.training.trainer import Trainer
from ontokom_kg.types import Concept, Encoders, Hierarchy
from ontokom_kg.vectors.categories import Categories, find_categories
from ontokom_kg.vectors.clusters import Validity, centroids
from ontokom_kg.vectors.files import load_arrays, saved
from ontokom_kg.workflows.learn.draft import Draft, centred
from ontokom_kg.workflows.learn.stages import Stage

if TYPE_CHECKING:
    from ontokom_kg.corpus.relations.wordnet import WordNet

_LIKELY = 0.5  # that two terms are synonyms, and so neither is above the other
_MOST_TOPICS = 20
_LAST_TERM = 0.5  # how fit it is to name a category, beside the first
_BREVITY = 0.25  # the power of its words by which a longer one is less fit
_COUNTABLE = 0.2  # the share of plural uses
_RANKED = 8  # parents for each term
_CATEGORY_SHARE = 0.5  # of a term's context, when its sense is chosen


class Seeds(NamedTuple):
    """Each list has the surest first."""

    parents: list[Seed]
    merges: list[Seed]
    parts: list[Seed]


class Ontology:
    def __init__(self, draft: Draft, encoders: Encoders) -> None:
        self.draft, self.options, self.encoders, self.encoder = draft, draft.options, encoders, encoders.text
        self._inputs = [draft.inputs, encoders.name]
        self._category_inputs = [self._inputs, self.options.clustering, self.options.categories]

    def clauses_of(self, terms: Sequence[Term], stage: str) -> list[Definition]:
        """The few clauses for each term that are likeliest to define it."""
        draft, folder = self.draft, Stage(self.draft.root, stage, self._inputs, terms).folder

        def score() -> dict:
            shared = terms, draft.ranking.acronyms
            parts = draft.workers.run(
                "Finding definitions", definitions.definitions_shard, draft.tagged, folder, *shared
            )
            found = (Definition(*fields) for part in parts for fields in load_arrays(part)["definitions"])
            return {"clauses": definitions.rescored(list(definitions.best_few(found)), terms, self.encoder)}

        return [Definition(*fields) for fields in saved(folder / "clauses.npz", score)["clauses"]]

    @cached_property
    def clauses(self) -> list[Definition]:
        return self.clauses_of(self.draft.terms, "definitions")

    @cached_property
    def definitions(self) -> dict[int, Definition]:
        return definitions.chosen(self.clauses)

    @cached_property
    def terms(self) -> list[Term]:
        """The draft's terms, and then their commonest genera."""
        return [*self.draft.terms, *common_genera(self.draft.terms, self.definitions.values(), self.draft.ranking)]

    @cached_property
    def concepts(self) -> list[Concept]:
        return [described(term, self.definitions.get(number)) for number, term in enumerate(self.terms)]

    @cached_property
    def _meanings(self) -> Floats:
        """What the encoder makes of each term, alone and with its sentence."""
        concepts = self.concepts
        texts = [f"{concept.label}: {concept.definition or concept.example}" for concept in concepts]
        labels = self.encoder.encode([concept.label for concept in concepts])
        return unit(labels + self.encoder.encode(texts, self.draft.progress))

    @cached_property
    def vectors(self) -> Floats:
        """Each term's use in the corpus, beside its meaning. One too rare for a word vector goes by its sentence."""
        words = self.draft.words
        texts = [
            term.label if words.find(term.label) is not None else f"{term.label} {term.sentence}" for term in self.terms
        ]
        return unit(np.hstack([unit(centred(words.encode(texts))), unit(centred(self._meanings))]))

    @cached_property
    def categories(self) -> Categories:
        return self._clusters("categories", self.options.categories)

    @cached_property
    def topics(self) -> Categories:
        """A few broad categories for the top level, with names such as "comets and asteroids"."""
        wanted = min(round(len(self.terms) ** 0.5 / 2), _MOST_TOPICS, len(self.categories.names))
        found = self._clusters("topics", max(1, wanted))
        plurals = {t.label: t.plural_label for t in self.terms if t.plural >= _COUNTABLE * t.occurrences}
        parts = ([plurals.get(label) or label for label in name.split(", ")] for name in found.names)
        return found._replace(names=[" and ".join([*labels, "related terms"][:2]) for labels in parts])

    def _clusters(self, name: str, k: int | None) -> Categories:
        def cluster() -> dict:
            labels, vectors = [term.label for term in self.terms], self.vectors
            self.draft.progress("Finding categories", 0, 0)
            weights = np.array(list(map(_fitness_to_name, self.terms))) * np.linspace(1, _LAST_TERM, len(labels))
            return find_categories(labels, vectors, weights, self.options.clustering, k)._asdict()

        found = saved(Stage(self.draft.root, name, self._category_inputs).folder / "categories.npz", cluster)
        return Categories(found["names"], found["members"], [Validity(*scores) for scores in found["validity"]])

    @cached_property
    def seeds(self) -> Seeds:
        wordnet = self._wordnet()
        stage = Stage(self.draft.root, "seeds", self._category_inputs, self.options.wordnet_folder)
        name = "with-wordnet.npz" if wordnet else "from-text.npz"
        found = saved(stage.folder / name, lambda: self._seeds(wordnet)._asdict())
        return Seeds(**{kind: [Seed(*fields) for fields in rows] for kind, rows in found.items()})

    def _wordnet(self) -> "WordNet | None":
        if self.options.no_wordnet:
            return None
        from ontokom_kg.corpus.relations.wordnet import open_wordnet

        try:
            return open_wordnet(self.options.wordnet_folder)
        except MissingError as error:
            self.draft.notes.append(f"{error} This run took its seed links from the text alone.")
            return None

    def _seeds(self, wordnet: "WordNet | None") -> Seeds:
        self.draft.progress("Finding seed links", 0, 0)
        terms, matches = self.terms, self.draft.matches
        heads = list(clues.head_clues(terms))
        found = [*clues.genus_clues(terms, self.clauses), *clues.pattern_clues(terms, matches)]
        synonyms = list(clues.stated_clues(terms, matches, "synonym"))
        if wordnet:
            from ontokom_kg.corpus.relations.wordnet import checked_heads, weigh_senses, wordnet_clues, wordnet_synonyms

            members = self.categories.members
            contexts = unit(self._meanings + _CATEGORY_SHARE * unit(centroids(self._meanings, members))[members])
            senses = weigh_senses(wordnet, terms, contexts, self.encoder)
            heads = list(checked_heads(terms, senses, heads))
            found += wordnet_clues(senses)
            synonyms += wordnet_synonyms(senses)
        twins = {frozenset(seed[:2]) for seed in weigh_pairs(synonyms, self.vectors) if seed.confidence >= _LIKELY}
        parents = weigh(terms, [*heads, *found, *self._ranker_clues()], self.vectors, self.definitions, twins)
        synonyms += clues.long_forms(terms, (seed[:2] for seed in parents if seed.is_sure))
        parts = clues.stated_clues(terms, matches, "part")
        return Seeds(
            parents,
            weigh_pairs(clues.towards_better_name(terms, synonyms), self.vectors),
            weigh_pairs(parts, self.vectors),
        )

    def _ranker_clues(self) -> Iterator[Clue]:
        """The ranker's parents for every term. It is shown no link, so it is a second opinion on each seed."""
        concepts = [
            c._replace(iri=f"{at:09}", definition=c.definition or c.example) for at, c in enumerate(self.concepts)
        ]
        hierarchy = Hierarchy(concepts, links=[])
        model, _ = Trainer(hierarchy, self.encoders, progress=self.draft.progress).train()
        rows = model.rank(hierarchy, self.encoders, range(len(self.terms)), _RANKED, self.draft.progress)
        for child, row in enumerate(rows):
            for each in row:
                yield Clue(child, each.parent, "ranker", ranker_weight(each.confidence), "; ".join(each.evidence))


def described(term: Term, definition: Definition | None) -> Concept:
    """A term with its definition or, if the text only uses it, with an example. It has no IRI yet."""
    concept = Concept("", term.label, synonyms=tuple(sorted(term.synonyms)))
    if definition:
        return concept._replace(definition=definition.clause, source=definition.source)
    return concept._replace(example=term.sentence, source=term.source)


def _fitness_to_name(term: Term) -> float:
    """A category is best named by short terms that are much used, and by kinds before individuals."""
    return float(np.log1p(term.occurrences)) / len(term.label.split()) ** _BREVITY / (1 + term.is_name)
