"""One self-contained HTML page that steps through reviewed deals."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cardcore._bindings.state import State
from cardcore._games.base import Game
from cardcore._pictures.card_faces import Face, face_of
from cardcore._pictures.layout import Picture, lay_out
from cardcore._pictures.rendering import render_in_pieces
from cardcore._pictures.scene import scene_of_state
from cardcore._review import Choice, Judged, steps_of
from cardcore._review.action_values import CLEAR_ERRORS
from cardcore._review.deals import ReviewedDeal, Summary, stage_of, with_error
from cardcore.errors import printable
from cardcore.phase import Phase

_WORST = 8
# How a page begins, by which a later review knows that it may replace the file.
_HEAD = re.compile(r"\s*<!DOCTYPE html>.*<title>Review of ", re.DOTALL)
# A real loss is called a mistake from so many points on.
_CLEAR_POINTS = 0.5


class Label(NamedTuple):
    """A move as the page writes it. Only a card has a suit."""

    text: str
    suit: str = ""


class Frame(NamedTuple):
    """The table before a move. The last step of a deal has no move."""

    picture: Picture
    seat: int | None = None
    stage: str = ""
    verb: str = ""
    move: int = 0
    judged: Judged | None = None
    verdict: str = "end"


def page_of(
    deals: Iterable[ReviewedDeal], seat: int | None, title: str, judge: str
) -> Iterator[str]:
    """Yield the page in pieces, holding the pictures of one deal at a time."""
    summary = Summary(_WORST)
    faces: set[Face] = set()

    # The template reads `summary` and `faces` after the last deal.
    def with_steps() -> Iterator[tuple[ReviewedDeal, list[Frame]]]:
        for deal in deals:
            steps = _steps(deal, seat or 0)
            summary.add(deal)
            faces.update(face for step in steps for face in step.picture.faces())
            yield deal, steps

    return render_in_pieces(
        "review.html.jinja",
        title=printable(title),
        judge=printable(judge),
        seat=seat,
        deals=with_steps(),
        faces=faces,
        summary=summary,
        label_of=_label_of,
        with_error=with_error,
    )


def is_page(head: str) -> bool:
    """Whether a file that begins so is the page of a review."""
    return _HEAD.match(head) is not None


def _steps(deal: ReviewedDeal, bottom: int) -> list[Frame]:
    def picture(state: State, marks: dict[int, str]) -> Picture:
        scene = scene_of_state(state, bottom, marks)
        scene.title = f"{state.game.title}, deal {deal.place}"
        return lay_out(scene)

    by_index = {judged.choice.index: judged for judged in deal.judged}
    steps = []
    for index, (before, seat, move) in enumerate(steps_of(deal.state)):
        marks = dict.fromkeys(_cards_of(before, seat, move), "played")
        verdict = "forced" if len(before.legal_moves()) == 1 else "unjudged"
        if judged := by_index.get(index):
            marks = dict.fromkeys(_cards_of(before, seat, judged.choice.best), "best") | marks
            verdict = _verdict(judged.choice)
        is_play = before.phase == Phase.PLAY and before.game.move_name(move) != "pass"
        verb = "plays" if is_play else "passes" if before.phase == Phase.PASS else "says"
        steps.append(
            Frame(picture(before, marks), seat, stage_of(before), verb, move, judged, verdict)
        )
    return [*steps, Frame(picture(deal.state, {}))]


def _cards_of(before: State, seat: int, move: int) -> list[int]:
    after = before.clone()
    after.play(move)
    return list(before.hand(seat) - after.hand(seat))


def _verdict(choice: Choice) -> str:
    if choice.best == choice.played:
        return "best"
    is_clear = choice.loss >= _CLEAR_POINTS and choice.loss >= CLEAR_ERRORS * choice.error
    return "mistake" if is_clear else "close"


def _label_of(game: Game, move: int) -> Label:
    if game._has_tricks and move < game.num_cards and (face := face_of(game, move)).suit:
        return Label(face.rank, face.suit)
    return Label(game.move_name(move))
