"""Puts into words why a move cannot follow a view. The sampler has found that it cannot."""

from cardcore._bindings.view import View
from cardcore.errors import IllegalMove
from cardcore.phase import Phase


def explain_impossible(view: View, mover: int, move: int) -> str:
    """Say why no world that fits the view lets this seat make this move."""
    name = view.game.move_name(move)
    if view.phase == Phase.PASS:
        return "the passes have not arrived: give `passed` and `received` in full"
    is_asked = view.phase in (Phase.FORK, Phase.HOOK)
    if name in ("fork", "hook") and not (is_asked and mover == view.seat):
        return f"seat {mover} cannot have been asked to {name} here, after the cards seen"
    if (meant := view.game._move_meant(move, mover, view.history())) != move:
        call = view.game.move_name(meant)
        return f"{name} is a {call} here: give it by name, or as the id of `{call}`"
    if mover != view.player:
        if is_asked:
            return f"seat {view.seat} is asked to {view.phase} first, and a refusal is its `pass`"
        return f"it is seat {view.player}'s turn"
    if not view.game._has_tricks:
        return _explain_combination(view, mover, move)
    if mover == view.seat or view.phase == Phase.DOUBLE or move >= view.game.num_cards:
        return _refusal_in_a_world(view, move)
    return _explain_card(view, mover, move)


def _refusal_in_a_world(view: View, move: int) -> str:
    """Only for a refusal that rests on what the seat can see, and so is the same in all worlds."""
    try:
        view.sample(0).play(move)
    except IllegalMove as error:
        return str(error)
    return "no deal fits it"


def _explain_combination(view: View, mover: int, move: int) -> str:
    name = view.game.move_name(move)
    if mover == view.seat or name == "pass":
        return _refusal_in_a_world(view, move)
    if view.to_beat is not None and not view.game._beats(move, view.to_beat):
        return f"{name} does not beat {view.game.move_name(view.to_beat)}"
    return f"seat {mover} cannot hold {name}, after the cards that seat {view.seat} has seen"


def _explain_card(view: View, mover: int, card: int) -> str:
    game = view.game
    name = game.card_name(card)
    history = view.history()
    if not game._deck_mask >> card & 1:
        return f"this game's deck has no {name}"
    for index, (seat, move) in enumerate(history):
        if move == card:
            return f"seat {seat} played {name} already, in moves[{index}]"
    if card in view.hand:
        return f"seat {view.seat} holds {name}"
    if card in view.passed and mover != (taker := (view.seat + view.pass_offset) % game.players):
        return f"{name} was passed to seat {taker}"
    if view.marginals()[mover, card] == 0:
        shown = _where_shown_out(view, mover, name[-1])
        if shown is not None:
            return f"seat {mover} showed out of {game._suit_names[name[-1]]} in moves[{shown}]"
        return f"after the moves before it, seat {mover} cannot hold {name}"
    if view.trick:
        led = game.card_name(view.trick[0][1])
        return f"whatever seat {mover} holds, it has a card that it must play to {led} instead"
    return f"whatever seat {mover} holds, it has a card that it must lead instead"


def _where_shown_out(view: View, mover: int, suit: str) -> int | None:
    """The index of the move with which a seat first failed to follow a suit."""
    game = view.game
    cards = [
        (index, seat, game.card_name(move))
        for index, (seat, move) in enumerate(view.history())
        if move < game.num_cards
    ]
    excused = "BJ" if game.options.get("free_joker") else None
    for place, (index, seat, name) in enumerate(cards):
        led = cards[place - place % game.players][2]
        if seat == mover and led[-1] == suit != name[-1] and name != excused:
            return index
    return None
