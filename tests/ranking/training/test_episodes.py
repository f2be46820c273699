import numpy as np
import pytest

from ontokom_kg.ranking.training import episodes as episodes
from tests.ranking.support import tree


@pytest.mark.parametrize("novelty", [0, 0.3])
def test_an_episode_hides_every_answer_and_has_the_novelty_asked_for(novelty):
    rng = np.random.default_rng(0)
    whole = tree(5000, [(child, (child - 1) // 5) for child in range(1, 5000)])
    shares = []
    for _ in range(20):
        rest, hidden = episodes.hide(whole, rng.permutation(np.arange(1, 5000))[:500], novelty, rng)
        assert not rest.placed[hidden].any()
        shares.append(np.mean(np.isin((hidden - 1) // 5, hidden) | ~rest.present[(hidden - 1) // 5]))
    assert np.mean(shares) == pytest.approx(novelty, abs=0.06)


def test_a_hidden_concepts_children_do_not_give_its_place_away():
    rng = np.random.default_rng(0)
    whole = tree(2000, [(child, (child - 1) // 3) for child in range(1, 2000)])
    rest, hidden = episodes.hide(whole, rng.permutation(np.arange(1, 2000))[:400], 0, rng)
    assert whole.children[hidden].any()
    assert rest.links.tolist() == [link for link in whole.links.tolist() if link[0] not in hidden]
