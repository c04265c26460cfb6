from typing import SupportsIndex

from cardcore._bindings.view import View

def search(
    view: View,
    seed: int,
    simulations: SupportsIndex,
    nanoseconds: SupportsIndex,
    exploration: float,
    max_bytes: SupportsIndex,
    policy: object = None,
    beliefs: object = None,
) -> tuple[dict[int, tuple[int, float]], int]: ...
