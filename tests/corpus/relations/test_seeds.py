import numpy as np
import pytest

from ontokom_kg.arrays import unit
from ontokom_kg.corpus.relations import clues, seeds, wordnet
from ontokom_kg.corpus.relations.clues import Clue
from ontokom_kg.corpus.relations.definitions import Definition
from ontokom_kg.corpus.relations.patterns import Match
from ontokom_kg.corpus.terms import Term
from ontokom_kg.vectors.words import WordVectors

STRANGERS = unit(np.random.default_rng(0).normal(size=(60, 50))).astype(np.float32)


def term(label, occurrences=10, **facts):
    usual = {"is_defined": False, "is_name": label[0].isupper(), "alone": occurrences, "plural": 2, "definite": 0}
    return Term(label, 1.0, occurrences, [], f"On {label}.", "a.txt", **(usual | facts))


def weighed(terms, found, definitions=None, are_alike=True):
    """Each link's seed. The two ends of every clue have like vectors, or else unrelated ones."""
    found, vectors = list(found), STRANGERS.copy()
    for clue in found if are_alike else ():
        vectors[clue.child] = unit(vectors[clue.child] + 0.8 * vectors[clue.parent])
    return {
        (terms[s.child].label, terms[s.parent].label): s for s in seeds.weigh(terms, found, vectors, definitions or {})
    }


def sure(found):
    return {link for link, seed in found.items() if seed.is_sure}


def test_head_words_link_kinds_and_not_idioms_persons_or_parts():
    terms = [
        *(term("galaxy", 90), term("spiral galaxy", 40), term("nebula", 90), term("Crab Nebula", definite=9)),
        *(term("barred spiral galaxy"), term("hole"), term("black hole", 90), term("king", 90), term("Stephen King")),
        *(term("universe", 90, plural=0, definite=80), term("early universe")),
        *(term("way", 90), term("Milky Way", definite=9)),
        *map(term, "abcdefghijklmnopqrstuvwxyz"),
    ]
    assert sure(weighed(terms, clues.head_clues(terms))) == {
        ("spiral galaxy", "galaxy"),
        ("barred spiral galaxy", "spiral galaxy"),
        ("Crab Nebula", "nebula"),
    }


def test_a_head_word_that_is_hardly_a_term_is_only_suggested():
    terms = [term("star", 90), term("giant star"), term("habitable zone"), term("zone", 90)]
    found = weighed(terms, clues.head_clues(terms))
    assert sure(found) == {("giant star", "star")} and ("habitable zone", "zone") in found


def test_terms_that_keep_different_company_are_only_suggested():
    terms = [term("horse", 90), term("sea horse", 30)]
    found = weighed(terms, clues.head_clues(terms), are_alike=False)
    assert not sure(found) and ("sea horse", "horse") in found


def test_the_genus_of_a_definition_outweighs_the_head_word():
    terms = [term("fish", 90), term("horse", 90), term("sea horse", 30)]
    definition = Definition(2, 3.0, "a small fish", "small fish", "A sea horse is a small fish.", "a.txt")
    found = weighed(terms, [*clues.head_clues(terms), *clues.genus_clues(terms, [definition])], {2: definition})
    assert found["sea horse", "fish"].confidence > 0.6 > found["sea horse", "horse"].confidence


def test_evidence_adds_up_but_never_to_certainty_and_the_ranker_alone_asserts_nothing():
    terms = [term("tree", 90), term("oak")]
    every = [Clue(1, 0, source, 9.0, "") for source in ("ranker", "wordnet", "pattern")]
    seed = weighed(terms, every)["oak", "tree"]
    assert (seed.confidence, seed.source, seed.others) == (0.95, "pattern", ["wordnet", "ranker"])
    assert not sure(weighed(terms, every[:1]))


@pytest.mark.parametrize("label", ["thing", "object", "Paris"])
def test_no_parent_that_says_nothing_or_is_an_individual(label):
    assert not weighed([term(label, 90), term("oak")], [Clue(1, 0, "definition", 9.0, "")])


def test_a_frequent_term_needs_more_sentences_and_a_contested_link_is_dropped():
    terms = [term("metal"), term("iron", 900), term("tin"), term("zinc", 900), term("alloy")]
    said = [(1, 0, "such as"), (2, 0, "such as"), (3, 0, "such as"), (3, 0, "and other")]
    said += [(4, 0, "such as"), (0, 4, "such as")]
    matches = [Match(*each, f"{terms[each[0]].label}, sentence {number}.", "a.txt") for number, each in enumerate(said)]
    weights = {terms[clue.child].label: clue.weight for clue in clues.pattern_clues(terms, matches)}
    assert weights.keys() == {"iron", "tin", "zinc"} and weights["iron"] < min(weights["tin"], weights["zinc"])


def test_a_role_is_no_parent_and_a_name_is_not_the_common_noun():
    terms = [term("coyote"), term("predator"), term("nature"), term("journal"), term("mammal")]
    said = {
        (0, 1): "Predators such as coyotes.",
        (2, 3): "Journals such as Nature.",
        (0, 4): "Mammals such as coyotes.",
    }
    matches = [Match(*pair, "such as", sentence, "a.txt") for pair, sentence in said.items()]
    assert [clue[:2] for clue in clues.pattern_clues(terms, matches)] == [(0, 4)]


def test_a_long_form_and_an_abbreviation_give_way_to_the_term():
    terms = [term("km"), term("star"), term("white dwarf"), term("white dwarf star"), term("kilometer")]
    found = [*clues.long_forms(terms, [(2, 1)]), Clue(4, 0, "wordnet", 1.0, "")]
    assert [clue[:2] for clue in clues.towards_better_name(terms, found)] == [(3, 2), (0, 4)]


@pytest.mark.parametrize(("company", "parents"), [("bird", ["wading bird"]), ("lifts", ["lifting device"])])
def test_the_context_chooses_the_wordnet_sense(with_wordnet, company, parents):
    assert wordnet_parents("crane", company, {"wading bird": "bird", "lifting device": "lifts"}) == parents


def test_a_sense_that_the_text_does_not_bear_out_gives_no_link(with_wordnet):
    assert wordnet_parents("jet", "airplane", {"plane": "airplane"}) == ["plane"]
    assert wordnet_parents("jet", "quasar", {"plane": "mathematics"}) == []


def test_wordnet_doubts_a_head_word_that_the_phrase_is_no_kind_of(with_wordnet):
    terms, reader = [term("star"), term("shooting star"), term("neutron star")], wordnet.open_wordnet()
    senses = [{reader.senses(each.label)[0]: 1.0} for each in terms]
    heads = list(clues.head_clues(terms))
    idiom, kind = wordnet.checked_heads(terms, senses, heads)
    assert idiom.weight < heads[0].weight and kind == heads[1]


def wordnet_parents(label, company, others):
    """Each term's context is one word. Many further terms show what a gloss's fit by chance is."""
    fillers = ["bank", "spring", "table", "key", "head", "line", "point", "field", "board", "case", "light", "form"]
    tokens = [
        *map(str, range(1000)),
        "bird",
        "lifts",
        "lifting",
        "airplane",
        "quasar",
        "mathematics",
    ]  # common words count less
    words = WordVectors(tokens, np.eye(300, dtype=np.float32)[[0] * 1000 + [1, 2, 2, 3, 4, 5]])
    terms = list(map(term, [label, *others, *fillers]))
    contexts = words.encode([company, *others.values(), *fillers])
    senses = wordnet.weigh_senses(wordnet.open_wordnet(), terms, contexts, words)
    return [terms[clue.parent].label for clue in wordnet.wordnet_clues(senses) if clue.child == 0 and clue.weight > 2]
