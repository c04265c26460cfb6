"""A row of playouts depends on the position, the seed and its number alone."""

import hashlib
from pathlib import Path

import numpy as np
import pytest

import cardcore as cc
from cardcore._bindings.playouts import simulate_from
from probing import probes
from support import (
    ALL_GAMES,
    CPU_PATHS,
    every_game,
    full_decks,
    lopsided_deal,
    play_randomly,
    run_python,
)


def fingerprint():
    digest = hashlib.sha256()
    for seed, game in enumerate(ALL_GAMES):
        digest.update(cc.simulate(game, 1001, seed))
        for moves in (0, 3, 13, 22):
            state = play_randomly(lopsided_deal(game, seed, number=seed), seed, moves)
            digest.update(state.playouts(1001, seed))
            digest.update(probes().play_each([state] * 99, seed))
    return digest.hexdigest()


@pytest.mark.parametrize("cpu_path", CPU_PATHS)
def test_every_cpu_path_gives_the_same_bytes(cpu_path):
    code = (
        f"import sys; sys.path.insert(0, {str(Path(__file__).parent)!r})\n"
        "import cardcore, test_playouts_repeat\n"
        "print(cardcore.cpu_path(), test_playouts_repeat.fingerprint())"
    )
    assert run_python(code, cpu_path).split() == [cpu_path, fingerprint()]


def runs_of(game):
    state = play_randomly(game.deal(1), 1, moves=2)
    return [state.playouts, lambda *args, **keywords: cc.simulate(game, *args, **keywords)]


@every_game
def test_threads_do_not_change_the_rows(game):
    for run in runs_of(game):
        assert np.array_equal(run(9000, seed=4, threads=3), run(9000, seed=4))


@every_game
def test_a_short_run_starts_a_long_one_and_writes_no_further(game):
    for run in runs_of(game):
        whole = run(4200, seed=4)
        for n in (0, 1, 7, 15, 17, 32, 33, 63, 65, 4097):
            room = np.full((n + 128, game.players), 999, np.int16)
            run(n, seed=4, out=room[64 : 64 + n])
            assert np.array_equal(room[64 : 64 + n], whole[:n])
            assert (room[:64] == 999).all() and (room[64 + n :] == 999).all()


@every_game
def test_rows_from_one_position_are_those_from_copies_of_it(game):
    # Lanes that all start from the same hands may find their cards in another way.
    for moves in range(0, 44, 3):
        state = play_randomly(game.deal(moves), moves, moves)
        assert np.array_equal(state.playouts(200, 7), probes().play_each([state] * 200, 7))


@every_game
def test_simulate_can_go_on_from_any_block(game):
    assert np.array_equal(simulate_from(game, 448, 100, 4), cc.simulate(game, 548, 4)[448:])


@full_decks
def test_seeds_and_blocks_differ(game):
    for run in runs_of(game):
        blocks = np.concatenate([run(8192, seed=4), run(8192, seed=5)]).reshape(256, -1)
        assert len(np.unique(blocks, axis=0)) == 256
