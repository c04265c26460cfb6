"""Where the points come from that a trick game scores at the end of a deal, all at once."""

from typing import NamedTuple

from cardcore._bindings.state import State


class Trick(NamedTuple):
    winner: int
    points: int


class ScoreBreakdown(NamedTuple):
    """What is scored after the last trick. `rest` is by seat: for tricks, a moon or a bonus."""

    face_down: Trick | None
    rest: list[int]


def finished_trick(before: State, after: State) -> Trick | None:
    """The trick that the move between two states ended, if it ended one."""
    gains = [a - b for a, b in zip(after.tricks_won, before.tricks_won, strict=True)]
    if not any(gains):
        return None
    winner = gains.index(max(gains))
    if not after.is_over:
        return Trick(winner, after.scores()[winner] - before.scores()[winner])
    cards = [card for _, card in (*before.trick, after.history()[-1])]
    return Trick(winner, after.game._points_in(after.game.cards(cards)))


def score_breakdown(state: State) -> ScoreBreakdown:
    game = state.game
    tricks = []
    replay = game.from_hands(state.dealt_hands, state.number, state.totals)
    for _, move in state.history():
        before = replay.clone()
        replay.play(move)
        if trick := finished_trick(before, replay):
            tricks.append(trick)
    taker = game._taker_of_face_down(state, [trick.winner for trick in tricks])
    face_down = None if taker is None else Trick(taker, game._points_in(state.face_down))
    by_side = [0] * game._sides
    for winner, points in [*tricks, face_down] if face_down else tricks:
        by_side[winner % game._sides] += points
    rest = [score - by_side[seat % game._sides] for seat, score in enumerate(state.scores())]
    return ScoreBreakdown(face_down, rest)
