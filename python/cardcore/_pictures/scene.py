"""What a picture shows, with no geometry. A view's scene is made from the view alone."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._pictures.card_faces import BACK, Face, face_of, faces_of_combination
from cardcore._wording.describe import counted
from cardcore.phase import Phase

_TO_DO = {
    Phase.PASS: "to pass",
    Phase.DOUBLE: "to speak",
    Phase.PLAY: "to play",
    Phase.FORK: "may fork",
    Phase.HOOK: "may hook",
}


class Card(NamedTuple):
    face: Face
    mark: str = ""  # the ring round it: "winning", "played" or "best"
    is_dim: bool = False
    is_raised: bool = False
    starts_suit: bool = False


@dataclass
class Seat:
    number: int
    name: str
    standing: str
    hand: list[Card]
    is_to_move: bool
    is_dealer: bool
    team: int | None
    said: str = ""
    score: str = ""  # once the deal is over


@dataclass
class Scene:
    title: str
    turn: str
    description: str
    seats: list[Seat]  # from the bottom of the picture, clockwise
    trick: list[tuple[int, Card]] = field(default_factory=list)
    combination: list[Card] = field(default_factory=list)
    is_past: bool = False  # whether the trick or the combination has been settled
    caption: str = ""
    notes: list[str] = field(default_factory=list)
    pass_offset: int = 0
    face_down: list[Card] = field(default_factory=list)
    passed: list[Card] = field(default_factory=list)


def scene_of_state(state: State, bottom: int = 0, marks: Mapping[int, str] | None = None) -> Scene:
    """`marks` puts rings round cards in the hands."""
    # Only the mover's view knows of a fork or hook that is being asked for.
    public = state.view(bottom if state.player is None else state.player)
    hands = []
    for seat in range(state.game.players):
        picked = state.picked(seat) if state.phase == Phase.PASS else ()
        hands.append(_open_hand(public, seat, state.hand(seat), picked, marks or {}))
    scene = _scene(public, hands, bottom, str(state))
    scene.face_down = _cards(public, state.face_down)
    return scene


def scene_of_view(view: View) -> Scene:
    if view.is_over:
        scene = scene_of_state(view.sample(0), view.seat)
    else:
        is_passing = view.phase == Phase.PASS
        hands = [
            [Card(BACK)] * held + [Card(BACK, is_raised=True)] * (dealt - held) * is_passing
            for held, dealt in zip(view.hand_sizes, view.dealt_sizes, strict=True)
        ]
        hands[view.seat] = _open_hand(view, view.seat, view.hand, view.passed * is_passing, {})
        scene = _scene(view, hands, view.seat, str(view))
        scene.face_down = [Card(BACK)] * round(view.marginals()[-1].sum())
        scene.passed = [] if is_passing else _cards(view, view.passed)
    scene.seats[0].name += " (you)"
    return scene


def _cards(view: View, cards: Iterable[int]) -> list[Card]:
    game = view.game
    return [Card(face_of(game, card)) for card in sorted(cards, key=game._place_in_hand)]


def _open_hand(
    view: View, seat: int, held: Iterable[int], picked: Iterable[int], marks: Mapping[int, str]
) -> list[Card]:
    game = view.game
    raised = set(picked)
    is_playing = seat == view.seat == view.player and view.phase not in (Phase.PASS, Phase.DOUBLE)
    playable = _playable(view) if is_playing else None
    place = game._place_in_hand
    suits = groupby(sorted([*held, *raised], key=place), lambda card: place(card)[0])
    return [
        Card(
            face_of(game, card),
            mark=marks.get(card, ""),
            is_dim=playable is not None and card not in playable,
            is_raised=card in raised,
            starts_suit=index == 0 and game._has_tricks,
        )
        for _, suit in suits
        for index, card in enumerate(suit)
    ]


def _playable(view: View) -> set[int]:
    game = view.game
    if game._has_tricks:
        return set(view.legal_moves())
    moves = view.legal_moves() if view.phase == Phase.PLAY else [view.to_beat]
    names = [game.move_name(move) for move in moves if move]
    ranks = {face.rank for name in names for face in faces_of_combination(name)}
    return {card for card in view.hand if face_of(game, card).rank in ranks}


def _scene(view: View, hands: list[list[Card]], bottom: int, description: str) -> Scene:
    game = view.game
    seats = [_seat(view, seat, hand) for seat, hand in enumerate(hands)]
    turn = "The deal is over" if view.is_over else f"Seat {view.player} {_TO_DO[view.phase]}"
    scene = Scene(
        f"{game.title}, deal {view.number}", turn, description, seats[bottom:] + seats[:bottom]
    )
    if not game._has_tricks:
        _add_combination(scene, view, seats)
    elif view.phase == Phase.PASS:
        scene.pass_offset = view.pass_offset
        scene.caption = f"Pass {_direction(view.pass_offset, game.players)}"
    else:
        _add_trick(scene, view, seats)
    return scene


def _direction(offset: int, players: int) -> str:
    side, seats = ("left", offset) if 2 * offset <= players else ("right", players - offset)
    if seats == 1:
        return f"to the {side}"
    return "across" if 2 * offset == players else f"{seats} to the {side}"


def _seat(view: View, seat: int, hand: list[Card]) -> Seat:
    game, score = view.game, view.scores()[seat]
    has_teams = game._sides < game.players
    if not game._has_tricks or view.phase in (Phase.PASS, Phase.DOUBLE):
        standing = [counted(len(hand), "card")]
    else:
        standing = [counted(view.tricks_won[seat], "trick")]
        if score and not view.is_over:
            standing.append(f"team has {score}" if has_teams else counted(score, "point"))
    if any(view.totals):
        standing.append(f"total {view.totals[seat] + score * view.is_over:,}")
    return Seat(
        number=seat,
        name=f"Seat {seat}",
        standing=" · ".join(standing).replace("-", "−"),
        hand=hand,
        is_to_move=seat == view.player,
        is_dealer=seat == view.dealer,
        team=seat % game._sides if has_teams else None,
        score=counted(score, "point").replace("-", "−") if view.is_over else "",
    )


def _add_trick(scene: Scene, view: View, seats: list[Seat]) -> None:
    game = view.game
    plays = [(seat, move) for seat, move in game._moves_seen(view) if move < game.num_cards]
    trick, winner = view.trick, view.trick_winner
    if not trick and plays:
        trick, winner = plays[-game.players :], _last_winner(view)
        scene.is_past = True
        scene.caption = f"Seat {winner} took the trick"
    scene.trick = [
        (seat, Card(face_of(game, card), "winning" * (seat == winner))) for seat, card in trick
    ]
    if not plays:
        for seat, call in view.history():
            seats[seat].said = game.move_name(call)
    if view.phase == Phase.PLAY:
        scene.notes.append(f"Trick {sum(view.tricks_won) + 1}")
        if game.options.get("must_break_hearts") and view.hearts_broken:
            scene.notes.append("Hearts are broken")
    if game.options.get("doubling"):
        scene.notes.append(f"A trick is worth {view.trick_value}")


def _last_winner(view: View) -> int | None:
    if not view.is_over:
        return view.leader
    before = view.sample(0)
    before.undo()
    return next(seat for seat, won in enumerate(view.tricks_won) if won > before.tricks_won[seat])


def _add_combination(scene: Scene, view: View, seats: list[Seat]) -> None:
    game = view.game
    plays = [(seat, game.move_name(move)) for seat, move in game._moves_seen(view) if move]
    if view.to_beat is not None and view.last_player is not None:
        seat, name = view.last_player, game.move_name(view.to_beat)
        verb, copies = ("forked", 3) if view.phase == Phase.HOOK else ("played", 1)
        if view.phase == Phase.PLAY:
            passer = seat
            while (passer := (passer + 1) % game.players) != view.player:
                seats[passer].said = "pass"
    elif plays:
        seat, last = plays[-1]
        verb, copies = {"fork": ("forked", 3), "hook": ("hooked", 4)}.get(last, ("played", 1))
        name = next((name for _, name in plays[::-1] if name not in ("fork", "hook")), "")
        scene.is_past = True
    else:
        return
    scene.combination = [Card(face) for face in faces_of_combination(name) * copies]
    ending = " and went out" if view.is_over else " and leads" if scene.is_past else ""
    scene.caption = f"Seat {seat} {verb}{ending}"
