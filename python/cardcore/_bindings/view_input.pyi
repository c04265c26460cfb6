from cardcore._bindings.engine import Engine
from cardcore._bindings.view import View

class DealIsOver(ValueError): ...

def fitting_view(
    game: Engine,
    seat: object,
    dealt: int,
    passed: bytes,
    received: int,
    picks_made: object,
    leader: int,
    sizes: tuple[int, ...],
    number: object,
    totals: object,
    movers: bytes,
    moves: bytes,
) -> View | None: ...
def is_identical(record: object, given: object) -> bool: ...
