from cardcore._games.base import Game
from cardcore._view import View

class DealIsOver(ValueError): ...

def fitting_view(
    game: Game,
    seat: object,
    dealt: int,
    passed: bytes,
    received: int,
    picks_made: int | None,
    leader: int,
    sizes: tuple[int, ...],
    number: object,
    totals: object,
    movers: bytes,
    moves: bytes,
) -> View | None: ...
