"""Writes what a seat knows as plain data, for programs in any language."""

from typing import Any

from cardcore._bindings.view import View
from cardcore.phase import Phase


def view_fields(view: View, picks_made: int, leader: int) -> dict[str, Any]:
    """All of a view's record but its format. `leader` is negative until the pass is over."""
    game, names = view.game, view.game._move_names
    fields: dict[str, Any] = {
        "game": game.name,
        "rules": game._stored_options(),
        "number": view.number,
        "totals": list(view.totals),
        "seat": view.seat,
        "dealt": list(view.dealt.names()),
        "dealt_sizes": list(view.dealt_sizes),
        "passed": [game.card_name(card) for card in view.passed],
        "received": list(view.received.names()),
        "picks": picks_made if view.phase == Phase.PASS else None,
        "first_leader": leader if leader >= 0 else None,
        "moves": [[seat, names[move]] for seat, move in view.history()],
        # The rest follows from the above. It spares a program the rules.
        "phase": str(view.phase),
        "player": view.player,
        "hand": list(view.hand.names()),
        "hand_sizes": list(view.hand_sizes),
        "scores": list(view.scores()),
        "legal": [names[move] for move in view.legal_moves()],
    }
    if hasattr(view, "trick"):
        fields["trick"] = [[seat, names[card]] for seat, card in view.trick]
    if hasattr(view, "pass_offset"):
        fields["pass_offset"] = view.pass_offset
    if hasattr(view, "to_beat"):
        fields["to_beat"] = None if view.to_beat is None else names[view.to_beat]
    # Every world that fits gives this view again, and a sampled one tells no more than the view.
    if view.is_over or view._setup:
        fields["world"] = view.sample(0).to_record()
    return fields
