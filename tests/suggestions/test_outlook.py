import random

from ontokom_kg.graph.names import SKOS
from ontokom_kg.graph.read.links import Links, grouped
from ontokom_kg.suggestions.kinds import Effect
from ontokom_kg.suggestions.outlook import Outline, Waiting

NAMES = [f"urn:c{number}" for number in range(40)]


def some_effect(rng, actual, with_moves):
    concept, other = rng.sample(NAMES, 2)
    if not with_moves or rng.random() < 0.3:
        return concept, Effect(heir=other, waits=True)
    old = tuple((concept, SKOS.broader, parent) for parent in sorted(actual.links.parents.get(concept, ()))[:1])
    return concept, Effect(adds=((concept, SKOS.broader, other),), removes=old, waits=True)


def contents(outline):
    tables = outline.links.parents, outline.links.children, outline.related
    return [{key: value for key, value in table.items() if value} for table in tables], outline.retired, outline.heirs


def test_effects_that_come_and_go_leave_the_outlook_that_all_of_them_foresee(monkeypatch):
    foreseen, steps, foresee = [], 0, Waiting._foresee
    monkeypatch.setattr(Waiting, "_foresee", lambda *given: foreseen.append(foresee(*given)))
    for seed in range(200):
        rng, with_moves = random.Random(seed), seed % 4
        links = Links((NAMES[child], NAMES[rng.randrange(child)]) for child in range(1, len(NAMES)))
        pairs = [] if with_moves else [rng.sample(NAMES, 2)]
        actual = Outline(links, grouped(pair for a, b in pairs for pair in ((a, b), (b, a))), {}, {})
        outlook, waiting, effects = actual.copy(), Waiting({}), {}
        for step in range(15):
            if effects and rng.random() < 0.45:
                del effects[key := rng.choice(sorted(effects))]
                waiting.leave(key, actual, outlook)
            else:
                effects[key := (str(step),)] = some_effect(rng, actual, with_moves)
                waiting.enter(key, *effects[key], actual, outlook)
            expected, steps = actual.copy(), steps + 1
            expected.foresee(actual, effects.values())
            assert contents(outlook) == contents(expected), seed
    assert 0 < len(foreseen) < steps / 2
