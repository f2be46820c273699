import numpy as np

from ontokom_kg.ranking.training.trainer import Trainer
from ontokom_kg.ranking.tree import Tree
from ontokom_kg.types import Concept, Hierarchy


def terms(*labels, links=()):
    return Hierarchy([Concept(f"urn:{n:06}", label) for n, label in enumerate(labels)], links)


def tree(size, links):
    return Tree(links, np.arange(size) == 0, np.ones(size, bool))


def train(hierarchy, encoders, scorer="default", **options):
    return Trainer(hierarchy, encoders, **options).train(scorer)[0]
