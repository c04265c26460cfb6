"""OpenSpiel's Hearts, set up to match ours, and its C++ random rollouts."""

from collections.abc import Sequence
from typing import Any

import pyspiel

import cardcore as cc
from bench.versus.timing import Workload

ROLLOUTS = "OpenSpiel's C++ rollouts"


def spiel_card(card: int) -> int:
    suit, rank = divmod(card, 13)
    return 4 * rank + suit


def our_card(action: int) -> int:
    rank, suit = divmod(action, 4)
    return 13 * suit + rank


def spiel_hearts(game: cc.Hearts) -> Any:
    """OpenSpiel's Hearts with the same options."""
    if game.moon != "others" or game.jack_of_diamonds not in (0, -10):
        raise ValueError(f"OpenSpiel has no game like {game}")
    if game.no_trick_bonus not in (0, -5):
        raise ValueError(f"OpenSpiel has no game like {game}")
    parameters = {
        "pass_cards": game.passing,
        "no_pts_on_first_trick": game.clean_first_trick,
        "can_lead_any_club": game.open_any_club,
        "must_break_hearts": game.must_break_hearts,
        "qs_breaks_hearts": game.queen_breaks_hearts,
        "can_lead_hearts_instead_of_qs": game.hearts_before_queen,
        "jd_bonus": bool(game.jack_of_diamonds),
        "avoid_all_tricks_bonus": bool(game.no_trick_bonus),
    }
    return pyspiel.load_game("hearts", parameters)


def mirror(state: cc.State) -> Any:
    """OpenSpiel's state for the same deal of Hearts after the same moves."""
    assert isinstance(state.game, cc.Hearts)
    twin = spiel_hearts(state.game).new_initial_state()
    twin.apply_action(state.pass_offset)
    for one_card_each in zip(*state.dealt_hands, strict=True):
        for card in one_card_each:
            twin.apply_action(spiel_card(card))
    for _, card in state.history():
        twin.apply_action(spiel_card(card))
    return twin


def rollouts(states: Sequence[cc.State]) -> Workload:
    """OpenSpiel's rollouts from the same positions of Hearts."""
    return spiel_rollouts([mirror(state) for state in states])


def spiel_rollouts(twins: Sequence[Any], each: int = 100, units_per_rollout: float = 1) -> Workload:
    """Play OpenSpiel's states out at random, in C++ with no Python between the rollouts.

    A search of one simulation does nothing but call the evaluator on the root.
    """
    evaluator = pyspiel.RandomRolloutEvaluator(each, 0)
    bot = pyspiel.MCTSBot(twins[0].get_game(), evaluator, 2.0, 1, 1000, False, 0, False)

    def run() -> float:
        for twin in twins:
            bot.mcts_search(twin)
        return len(twins) * each * units_per_rollout

    return run
