"""The forms in which frameworks give logits, and what is no model."""

import numpy as np
import pytest

import cardcore as cc

STATE = cc.Hearts().deal(1)
VIEW = STATE.view(0)


def ranks(tensors, legal):
    return np.broadcast_to(np.arange(52.0) % 13, legal.shape)


@pytest.mark.parametrize("n", [1, 2, 5])
@pytest.mark.parametrize(
    "form", [lambda x: [x], lambda x: (x,), np.ndarray.tolist, lambda x: [x.tolist()]]
)
def test_logits_may_be_in_a_list(form, n):
    played = STATE.playouts(n, 1, policy=lambda *inputs: form(ranks(*inputs)))
    assert np.array_equal(played, STATE.playouts(n, 1, policy=ranks))


def test_bfloat16():
    dtype = pytest.importorskip("ml_dtypes").bfloat16

    def targets(dtype):
        def model(tensors, legal):
            return ranks(tensors, legal).astype(dtype), np.ones((len(legal), 4), dtype)

        return cc.search([VIEW], model, 8, seed=1).targets

    assert np.array_equal(targets(dtype), targets(np.float32))
    logits = np.arange(52).astype(dtype)[None]
    assert cc.Batch.from_states([STATE]).choose(logits, 0) == max(VIEW.legal_moves())


@pytest.mark.parametrize(
    "player", [cc.bots.make("random"), cc.bots.from_model(ranks), lambda view: 0]
)
@pytest.mark.parametrize(
    "call",
    [
        lambda player: STATE.playouts(2, policy=player),
        lambda player: cc.simulate(STATE.game, 2, policy=player),
        lambda player: VIEW.evaluate(2, policy=player),
        lambda player: cc.search([VIEW], ranks, 4, policy=player),
        lambda player: cc.search([VIEW], player, 4),
    ],
)
def test_a_player_is_no_model(call, player):
    with pytest.raises(TypeError, match="is a player, which takes a view"):
        call(player)
