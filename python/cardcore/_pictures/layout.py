"""Places a scene on a table of 960 by 660. A card is 60 by 84, and placed by its centre."""

import math
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from cardcore._pictures.card_faces import BACK, Face
from cardcore._pictures.scene import Card, Scene, Seat

_CENTRE = (480, 316)
_BOTTOM, _TOP = (480, 532), (480, 142)
# The middle of each hand, by the number of seats.
_HANDS = {
    2: (_BOTTOM, _TOP),
    3: (_BOTTOM, (218, 212), (742, 212)),
    4: (_BOTTOM, (190, 330), _TOP, (770, 330)),
    5: (_BOTTOM, (180, 372), (290, 166), (670, 166), (780, 372)),
    6: (_BOTTOM, (190, 396), (190, 216), _TOP, (770, 216), (770, 396)),
}
_CARD_WIDTH = 60
_RAISE = 14
_FACE_DOWN_ROW = 6


class Placed(NamedTuple):
    card: Card
    x: float
    y: float
    tilt: float = 0


class CardRow(NamedTuple):
    """Cards, placed from the row's own middle."""

    cards: list[Placed]
    x: float
    y: float
    scale: float = 1


class Place(NamedTuple):
    seat: Seat
    hand: CardRow
    plate_y: float
    bubble_y: float


class Arrow(NamedTuple):
    x: float
    y: float
    angle: float


@dataclass
class Picture:
    scene: Scene
    places: list[Place]
    middle: CardRow
    arrows: list[Arrow]
    face_down: CardRow
    passed: CardRow

    def faces(self) -> list[Face]:
        """Those in use, and the back."""
        rows = [self.middle, self.face_down, self.passed, *(place.hand for place in self.places)]
        return sorted({BACK, *(placed.card.face for row in rows for placed in row.cards)})


def lay_out(scene: Scene) -> Picture:
    places = []
    for seat, (x, y) in zip(scene.seats, _HANDS[len(scene.seats)], strict=True):
        if (x, y) == _BOTTOM:
            hand = CardRow(_fan(seat.hand, step=26, width=470, bend=1500), x, y, scale=1.2)
            places.append(Place(seat, hand, plate_y=y + 88, bubble_y=y - 74))
        else:
            hand = CardRow(
                _fan(seat.hand, step=23, width=470 if (x, y) == _TOP else 326), x, y, 0.96
            )
            places.append(Place(seat, hand, plate_y=y - 80, bubble_y=y + 62))
    middle = _trick(scene) or _fan(scene.combination, step=44, width=236)
    return Picture(
        scene,
        places,
        CardRow(middle, *_CENTRE),
        _arrows(scene),
        face_down=CardRow(_rows(scene.face_down), 106, 574, scale=0.72),
        passed=CardRow(_fan(scene.passed, step=28, width=160), 854, 574, scale=0.72),
    )


def _fan(cards: list[Card], step: float, width: float, bend: float = math.inf) -> list[Placed]:
    """Overlap cards within a width, along an arc whose radius is `bend`."""
    offsets = [0.0, *accumulate(step + 4 * card.starts_suit for card in cards[1:])]
    squeeze = min(1, (width - _CARD_WIDTH) / max(offsets[-1], 1))
    placed = []
    for card, offset in zip(cards, offsets, strict=False):
        x = (offset - offsets[-1] / 2) * squeeze
        y = x * x / (2 * bend) - _RAISE * (card.is_raised or card.mark in ("played", "best"))
        placed.append(Placed(card, round(x, 1), round(y, 1), round(math.degrees(x / bend), 1)))
    return placed


def _rows(cards: list[Card]) -> list[Placed]:
    """Overlap short rows, upwards from the last, so that every corner can be read."""
    rows = [cards[start : start + _FACE_DOWN_ROW] for start in range(0, len(cards), _FACE_DOWN_ROW)]
    return [
        placed._replace(y=placed.y + 38 * (index + 1 - len(rows)))
        for index, row in enumerate(rows)
        for placed in _fan(row, step=24, width=160)
    ]


def _towards(place: float, count: int, reach_x: float, reach_y: float) -> tuple[float, float]:
    """A point on the way from the centre to a seat, which is counted from the bottom."""
    angle = 2 * math.pi * place / count
    return round(-reach_x * math.sin(angle), 1), round(reach_y * math.cos(angle), 1)


def _trick(scene: Scene) -> list[Placed]:
    order = [seat.number for seat in scene.seats]
    reach = (76, 47) if len(order) <= 4 else (84, 72)
    cards = (
        Placed(card, *_towards(order.index(seat), len(order), *reach)) for seat, card in scene.trick
    )
    # Lower cards lie on top, so that every corner can be read.
    return sorted(cards, key=lambda placed: placed.y)


def _arrows(scene: Scene) -> list[Arrow]:
    """One from each seat, pointing at the seat that gets its cards."""
    count = len(scene.seats)
    arrows = []
    for giver in range(count if scene.pass_offset else 0):
        (x, y), (to_x, to_y) = (
            _towards(place, count, 84, 84) for place in (giver, giver + scene.pass_offset)
        )
        share = 0.5 if scene.pass_offset in (1, count - 1) and count > 2 else 0.25
        arrows.append(
            Arrow(
                round(_CENTRE[0] + x + (to_x - x) * share),
                round(_CENTRE[1] + y + (to_y - y) * share),
                round(math.degrees(math.atan2(to_y - y, to_x - x))),
            )
        )
    return arrows
