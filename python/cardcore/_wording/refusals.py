"""Puts into words the rule that the kernel names when it refuses a move."""

from enum import IntEnum

from cardcore._bindings.state import State


class Refusal(IntEnum):
    """In the order of `Refusal` in parts/turn.pxd."""

    ALLOWED = 0
    DEAL_IS_OVER = 1
    NOT_HELD = 2
    MUST_FOLLOW_SUIT = 3
    MUST_OPEN_WITH_LOWEST_CLUB = 4
    MUST_OPEN_WITH_CLUB = 5
    NO_POINTS_ON_FIRST_TRICK = 6
    HEARTS_NOT_BROKEN = 7
    NO_HEART_ON_FIRST_LEAD = 8
    MUST_SPEAK = 9
    MUST_PLAY_CARD = 10
    ALREADY_DOUBLED = 11
    NOTHING_TO_REDOUBLE = 12
    MUST_ANSWER = 13
    NOT_ASKED = 14
    LEADER_MAY_NOT_PASS = 15
    DOES_NOT_BEAT = 16


_WORDING = {
    Refusal.DEAL_IS_OVER: "the deal is over",
    Refusal.NOT_HELD: "seat {seat} does not hold {move}",
    Refusal.MUST_FOLLOW_SUIT: "must follow {suit_led}: you hold {following}",
    Refusal.MUST_OPEN_WITH_LOWEST_CLUB: "must lead {legal} to the first trick",
    Refusal.MUST_OPEN_WITH_CLUB: "must lead a club to the first trick: you hold {legal}",
    Refusal.NO_POINTS_ON_FIRST_TRICK: "no point card on the first trick: you may play {legal}",
    Refusal.HEARTS_NOT_BROKEN: "hearts are not broken: you may lead {legal}",
    Refusal.NO_HEART_ON_FIRST_LEAD: "no heart may lead the first trick: you may lead {legal}",
    Refusal.MUST_SPEAK: "every seat must speak before the lead: you may say {legal}",
    Refusal.MUST_PLAY_CARD: "must play a card: {move} is only for the round of doubling",
    Refusal.ALREADY_DOUBLED: "a seat has already doubled: you may say {legal}",
    Refusal.NOTHING_TO_REDOUBLE: "only an opponent's double can be redoubled, and only once",
    Refusal.MUST_ANSWER: "seat {seat} is asked to {phase}, and must say {phase} or pass",
    Refusal.NOT_ASKED: "seat {seat} is not asked to {move}",
    Refusal.LEADER_MAY_NOT_PASS: "the leader may not pass",
    Refusal.DOES_NOT_BEAT: "{move} does not beat {to_beat}",
}


def explain_refusal(rule: int, state: State, move: int) -> str:
    """Say why the mover may not make a move."""
    game = state.game
    legal = [game.move_name(other) for other in state.legal_moves()]
    facts = {
        "seat": state.player,
        "phase": state.phase,
        "move": game.move_name(move),
        "legal": " ".join(legal),
    }
    if rule == Refusal.MUST_FOLLOW_SUIT:
        suit = game.move_name(state.trick[0][1])[-1]
        facts["suit_led"] = game._suit_names[suit]
        facts["following"] = " ".join(name for name in legal if name.endswith(suit))
    if rule == Refusal.DOES_NOT_BEAT and state.to_beat is not None:
        facts["to_beat"] = game.move_name(state.to_beat)
    return _WORDING[Refusal(rule)].format_map(facts)
