"""The table in words, for `str()`."""

from collections.abc import Iterable, Sequence

from cardcore._bindings.public_state import PublicState
from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore.phase import Phase

_TO_DO = {
    Phase.PASS: "to pick a card to pass",
    Phase.DOUBLE: "to speak",
    Phase.PLAY: "to play",
    Phase.FORK: "is asked to fork",
    Phase.HOOK: "is asked to hook",
}


def numbers(values: Iterable[int]) -> str:
    return " ".join(map(str, values))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def describe_table(table: PublicState, card_lines: Sequence[str]) -> str:
    """Put the lines that show cards between those that every seat may see."""
    game = table.game
    turn = "over" if table.is_over else f"seat {table.player} {_TO_DO[table.phase]}"
    lines = [f"{game.title}, deal {table.number}: {turn}", *card_lines, *game._table_lines(table)]
    lines.append(f"scores: {numbers(table.scores())}")
    if any(table.totals):
        lines.append(f"totals before this deal: {numbers(table.totals)}")
    return "\n".join(lines)


def describe_state(state: State) -> str:
    lines = []
    for seat in range(state.game.players):
        lines.append(f"seat {seat}: {state.game._spell_hand(state.hand(seat)) or '-'}")
        if state.phase == Phase.PASS and state.picked(seat):
            lines[-1] += f" (passes {state.picked(seat)})"
    if state.face_down:
        lines.append(f"face down: {state.face_down}")
    return describe_table(state, lines)


def describe_view(view: View) -> str:
    game = view.game
    lines = [f"you are seat {view.seat}: {game._spell_hand(view.hand) or '-'}"]
    passed = " ".join(map(game.card_name, view.passed))
    if view.received:
        lines.append(f"you passed {passed} and received {view.received}")
    elif passed:
        lines.append(f"you pass {passed}")
    lines.append(f"cards in hand: {numbers(view.hand_sizes)}")
    return describe_table(view, lines)


def trick_lines(table: PublicState) -> list[str]:
    if table.phase == Phase.PASS:
        return [f"seat 0 passes to seat {table.pass_offset}, and so on round the table"]
    lines = [f"tricks won: {numbers(table.tricks_won)}"]
    if table.trick:
        cards = (f"{table.game.move_name(card)} by seat {seat}" for seat, card in table.trick)
        lines.insert(0, f"trick: {', '.join(cards)}")
    return lines
