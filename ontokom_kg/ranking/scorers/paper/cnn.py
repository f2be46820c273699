"""The offset CNN as the paper trains it: 30 epochs of Nesterov's SGD, and one network for each category."""

from ontokom_kg.ranking.scorers import cnn
from ontokom_kg.ranking.scorers.paper.classifiers import ByCategory


class PaperCnn(ByCategory):
    fit_offsets = cnn.fit_offsets
    predict_offsets = cnn.predict_offsets
