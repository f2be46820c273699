"""The offset CNN as the paper trains it: 30 epochs of Nesterov's SGD, and one network for each category."""

from ontokom_kg.ranking.scorers import cnn
from ontokom_kg.ranking.scorers.paper import classifiers

MIN_LINKS = classifiers.MIN_LINKS
_scorer = classifiers.ByCategory(cnn.fit_offsets, cnn.predict_offsets)
fit, score = _scorer.fit, _scorer.score
