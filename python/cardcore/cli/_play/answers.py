"""Makes sense of a line that the person typed."""

from difflib import get_close_matches
from enum import StrEnum

from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._notation.decks import words
from cardcore.cli._card_rendering import CardRenderer
from cardcore.cli._output import counted
from cardcore.errors import IllegalMove, NotationError
from cardcore.phase import Phase


class Command(StrEnum):
    HINT = "hint"
    UNDO = "undo"
    SCORE = "score"
    RULES = "rules"
    HELP = "help"
    QUIT = "quit"


# No "q": it is 4A4's queen.
_COMMANDS = {command.value: command for command in Command}
_COMMANDS |= {"?": Command.HELP, "exit": Command.QUIT, "scores": Command.SCORE}


def command_in(line: str) -> Command | None:
    return _COMMANDS.get(line.lower())


def completions(view: View) -> list[str]:
    """What Tab may complete: the seat's legal moves, and the commands."""
    render = CardRenderer(view.game, ascii_only=True)
    return [*(render.move(move).plain for move in view.legal_moves()), *Command]


def picks_left(view: View) -> int:
    return view.game._picks - len(view.passed)


def moves_in(line: str, state: State) -> list[int]:
    """Return the mover's legal move, or its picks. A `ValueError` says what is wrong with them."""
    seat = state.player
    assert seat is not None
    trial = state.clone()
    try:
        is_picking = state.phase == Phase.PASS
        moves = _picks_in(line, state.view(seat)) if is_picking else [_move_in(line, state)]
        for move in moves:
            trial.play(move)
    except NotationError as error:
        meant = get_close_matches(line.lower(), list(Command), n=1, cutoff=0.7)
        raise ValueError(f"did you mean {meant[0]}?" if meant else str(error)) from None
    except IllegalMove as error:
        cause = str(error).replace(f"seat {seat} does", "you do")
        raise ValueError(cause.replace(f"seat {seat} is", "you are")) from None
    return moves


def _move_in(line: str, state: State) -> int:
    word = line.lower()
    if state.phase in (Phase.FORK, Phase.HOOK):
        if word in ("y", "yes", state.phase[0]):
            line = state.phase
        elif word in ("n", "no", ""):
            line = "pass"
    if word == "p" and "pass" in state.game._move_names:
        line = "pass"
    if line:
        return state.game._move_meant(state.game.parse_move(line), state.player, state.history())
    legal = state.legal_moves()
    if len(legal) > 1:
        raise ValueError("type one of the moves, or help")
    return legal[0]


def _picks_in(line: str, view: View) -> list[int]:
    left = picks_left(view)
    try:
        cards = [view.game.parse_card(line)]  # one name may have a space in it
    except NotationError:
        cards = [view.game.parse_card(name) for name in words(line)]
    view.game.cards(cards)  # refuses a card that is named twice
    if not 0 < len(cards) <= left:
        raise ValueError(f"name {counted(left, 'card')} to pass, not {len(cards)}")
    return cards
