"""The table of calls for compiled callers, through ctypes, C and Cython."""

import ctypes
import gc
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import chisquare

import cardcore as cc
from cardcore import capi
from probing import SUFFIX, require_compiler
from src import toolchain
from support import (
    CPU_PATHS,
    DEFAULT_GAMES,
    default_games,
    every_game,
    every_position,
    play_randomly,
    run_python,
)

HEADER = Path(cc.get_include(), "cardcore", "cardcore.h")

FIRST_HEADER = Path(__file__).parents[1] / "stored" / "cardcore-0.1.h"
FIRST_CONSTANTS = {
    "ABI": 1,
    "POSITION_SIZE": 256,
    "MAX_MOVES": 256,
    "MAX_SEATS": 8,
    "NOBODY": -1,
    "ILLEGAL_MOVE": -2,
    "BAD_ARGUMENT": -3,
    "PHASE_PASS": 0,
    "PHASE_DOUBLE": 1,
    "PHASE_PLAY": 2,
    "PHASE_FORK": 3,
    "PHASE_HOOK": 4,
    "PHASE_OVER": 5,
}


def blank(size=capi.POSITION_SIZE, dtype=np.uint8):
    return np.zeros(size, dtype)


def compiled(source, folder):
    require_compiler()
    (folder / "caller.c").write_text(source)
    toolchain.build_module(folder / "caller.c", folder / f"caller{SUFFIX}", ["-O1", "-g0"])
    return ctypes.PyDLL(str(folder / f"caller{SUFFIX}"))


def listed(call, position, dtype=np.uint8):
    out = blank(capi.MAX_MOVES, dtype)
    return out[: call(position, out)].tolist()


def assert_same(position, state):
    game = state.game
    assert capi.players(position) == game.players
    assert capi.player(position) == (capi.NOBODY if state.is_over else state.player)
    assert capi.phase(position) == getattr(capi, f"PHASE_{state.phase.name}")
    assert capi.key(position) == state.key()
    assert listed(capi.legal_moves, position) == state.legal_moves()
    assert listed(capi.scores, position, np.int32) == list(state.scores())
    assert listed(capi.returns, position, np.float64) == list(state.returns())
    piles = [*map(state.hand, range(game.players)), state.face_down]
    assert [capi.hand(position, seat) for seat in range(len(piles))] == list(map(int, piles))
    if game.name == "4a4":
        assert listed(capi.trick, position) == ([] if state.to_beat is None else [state.to_beat])
        assert capi.legal_mask(position) == capi.BAD_ARGUMENT
    else:
        assert listed(capi.trick, position) == [card for _, card in state.trick]
        assert capi.legal_mask(position) == state.legal_mask()


def follow_a_deal(game, seed):
    state = game.deal(seed, number=seed)
    position, rng = capi.position(state), capi.rng(seed)
    while not state.is_over:
        assert_same(position, state)
        move = capi.random_move(position, rng)
        state.play(move)
        assert capi.play(position, move) == (0 if game.name == "4a4" else state.legal_mask())
    assert_same(position, state)
    assert capi.random_move(position, rng) == capi.ILLEGAL_MOVE
    return state


@every_game
def test_the_calls_agree_with_a_state_at_every_move(game):
    follow_a_deal(game, seed=1)


def test_every_cpu_path_has_its_own_table_and_gives_the_same():
    code = """if True:
        import sys
        import cardcore as cc
        from cardcore import capi
        path = cc.cpu_path().replace("avx512", "avx2")
        assert sys.modules[f"cardcore._kernels.{path}.capi"].capsule is capi._capsule
        for seed, name in enumerate(["hearts", "jinx", "quinto", "4a4"] * 10):
            state, rng = cc.game(name).deal(seed), capi.rng(seed)
            position = capi.position(state)
            capi.sample(position, capi.sampler(state.view(1)), rng)
            while capi.play(position, capi.random_move(position, rng)) >= 0:
                print(capi.key(position))
    """
    outputs = {run_python(code, path) for path in CPU_PATHS}
    assert len(outputs) == 1
    assert len(outputs.pop().split()) > 1500


@default_games
def test_an_illegal_move_is_refused_and_changes_nothing(game):
    for state in list(every_position(game.deal(2), 2))[::-9]:
        position = capi.position(state)
        before = position.copy()
        beyond = [-(2**63), -1, 191, 192, 2**31, *(2**32 + move for move in state.legal_moves())]
        for move in {*range(game.num_moves + 1), *beyond} - set(state.legal_moves()):
            assert capi.play(position, move) == capi.ILLEGAL_MOVE
        assert (position == before).all()


@default_games
def test_a_copy_is_independent(game):
    state = play_randomly(game.deal(5), 5, moves=14)
    source, target = capi.position(state), blank()
    assert capi.copy(target, source) == capi.copy(source, source) == 0
    moved = state.clone()
    moved.play(state.legal_moves()[-1])
    capi.play(target, state.legal_moves()[-1])
    assert_same(target, moved)
    assert_same(source, state)


@default_games
def test_a_sample_is_the_world_that_the_view_draws_from_that_seed(game):
    position = blank()
    for seed, state in enumerate(every_position(game.deal(6), 6)):
        view = state.view(seed % game.players)
        rng = capi.rng(seed)
        assert capi.sample(position, capi.sampler(view), rng) == 0
        assert_same(position, view.sample(seed))
        assert rng[0] != seed


@pytest.mark.parametrize("game", [cc.Hearts(), cc.FourAFour()], ids=repr)
def test_random_moves_are_uniform_along_one_stream_and_across_neighbouring_seeds(game):
    state = game.deal(1)
    position = capi.position(state)
    for rngs in ([capi.rng(0)] * 3000, map(capi.rng, range(3000))):
        counts = Counter(capi.random_move(position, rng) for rng in rngs)
        assert sorted(counts) == state.legal_moves()
        assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize(
    "words",
    [(0, 1), (1, 2), (2, 3), (0, 2**32), (0, 2**63), (2**64 - 1, 0), (12345, 12345 ^ 256)],
    ids=str,
)
def test_neighbouring_words_give_independent_streams(words):
    """The words are raw, as C passes them. Every pair of moves must be as likely as any other."""
    position = capi.position(cc.Hearts().deal(1))
    raw = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 2)(capi._ADDRESSES["random_move"])
    pointers = [ctypes.byref(ctypes.c_uint64(word)) for word in words]
    address = position.ctypes.data
    pairs = Counter(tuple(raw(address, rng) for rng in pointers) for _ in range(20_000))
    agreeing = sum(count for (one, other), count in pairs.items() if one == other)
    assert agreeing / 20_000 == pytest.approx(1 / 13, abs=0.008)
    assert len(pairs) == 13 * 13 and chisquare(list(pairs.values())).pvalue > 1e-4
    assert [capi.rng(word)[0] for word in words] == list(words)


def test_a_sampler_keeps_its_view_for_as_long_as_it_is_in_use():
    view = cc.Hearts().deal(1).view(0)
    alone = sys.getrefcount(view)
    pointer = capi.sampler(view)[:].ctypes
    gc.collect()
    assert sys.getrefcount(view) == alone + 1
    assert capi.sample(blank(), pointer, capi.rng(0)) == 0
    del pointer
    gc.collect()
    assert sys.getrefcount(view) == alone


def test_only_the_sampler_itself_is_a_sampler():
    state = cc.Hearts().deal(1)
    sampler, target, rng = capi.sampler(state.view(0)), blank(), capi.rng(7)
    for impostor in (sampler.copy(), capi.position(state), blank()):
        assert capi.sample(target, impostor, rng) == capi.BAD_ARGUMENT
    assert not target.any() and rng[0] == 7
    with pytest.raises(ValueError, match="WRITEABLE"):
        sampler.flags.writeable = True


def test_a_buffer_that_holds_no_position_is_refused():
    misaligned = blank(capi.POSITION_SIZE + 1)[1:]
    good = capi.position(cc.Hearts().deal(1))
    misaligned[:] = good
    assert capi.copy(misaligned, good) == capi.BAD_ARGUMENT
    others = {
        **dict.fromkeys(["legal_mask", "players", "player", "phase", "key", "tensor_size"], ()),
        **dict.fromkeys(["play", "hand"], (0,)),
        **dict.fromkeys(["legal_moves", "trick"], (blank(),)),
        "random_move": (capi.rng(0),),
        "scores": (blank(dtype=np.int32),),
        "returns": (blank(dtype=np.float64),),
        "tensor": (0, blank(2000, np.int8)),
        "policy_move": (capi.policy(None), capi.rng(0)),
        "policy_logits": (capi.policy(None), blank(dtype=np.float32)),
        "policy_values": (capi.policy(None), blank(dtype=np.float64)),
        "solve": (0, np.array([0.0, 1.0]), 1),
        "playout": (capi.policy(None), capi.rng(0), blank(dtype=np.float64)),
    }
    for buffer in (blank(), ~blank(), misaligned):
        assert capi.copy(blank(), buffer) == capi.BAD_ARGUMENT
        for name, arguments in others.items():
            assert getattr(capi, name)(buffer, *arguments) == capi.BAD_ARGUMENT
    for seat in (-1, 5, 2**32):
        assert capi.hand(good, seat) == capi.BAD_ARGUMENT


def test_null_pointers_are_refused():
    position = capi.position(cc.Hearts().deal(1)).ctypes
    for name in set(capi._CALLS) & set(capi.__all__):
        raw = ctypes.CFUNCTYPE(ctypes.c_int, *[ctypes.c_void_p] * 4)(capi._ADDRESSES[name])
        assert raw(None, None, None, None) == capi.BAD_ARGUMENT
        if any(hasattr(kind, "contents") for kind in getattr(capi, name).argtypes[1:]):
            assert raw(position, None, None, None) == capi.BAD_ARGUMENT


@pytest.mark.parametrize(
    ("buffer", "message"),
    [
        (None, "bytes-like"),
        (12345, "bytes-like"),
        (blank(255), "position needs room for 256 items, not 255"),
        (blank(512)[::2], "position must be a contiguous buffer of uint8"),
        (blank(dtype=np.int64), "position must be a contiguous buffer of uint8"),
        (bytes(256), "position is read-only"),
    ],
    ids=["none", "int", "short", "strided", "dtype", "read-only"],
)
def test_python_callers_have_their_buffers_checked(buffer, message):
    with pytest.raises(ctypes.ArgumentError, match=message):
        capi.play(buffer, 0)


def test_outputs_need_their_room():
    position = capi.position(cc.Hearts().deal(1))
    for call, out in [
        (capi.legal_moves, blank(255)),
        (capi.trick, blank(7)),
        (capi.scores, blank(7, np.int32)),
        (capi.returns, blank(7, np.float64)),
        (capi.random_move, blank(0, np.uint64)),
    ]:
        with pytest.raises(ctypes.ArgumentError, match="needs room"):
            call(position, out)


def test_any_buffer_of_bytes_can_hold_a_position():
    state = cc.Quinto().deal(1)
    for buffer in (bytearray(256), (ctypes.c_uint8 * 256)(), blank().ctypes, blank((2, 256))[1]):
        assert capi.copy(buffer, capi.position(state)) == 0
        assert_same(buffer, state)


def test_buffers_are_made_only_from_the_right_things():
    state = cc.Hearts().deal(1)
    for wrong in (None, state.view(0), "2C", ctypes.py_object()):
        with pytest.raises(TypeError, match=r"state must be a cardcore\.State"):
            capi.position(wrong)
    for wrong in (None, state, ctypes.py_object()):
        with pytest.raises(TypeError, match=r"view must be a cardcore\.View"):
            capi.sampler(wrong)
    with pytest.raises(ValueError, match="seed"):
        capi.rng(-1)


def test_the_header_the_pxd_and_the_module_keep_the_first_release():
    header = HEADER.read_text()
    calls, first = (
        re.findall(r"^ +\w.*\(\*\w+\).*;$", text, re.MULTILINE)
        for text in (header, FIRST_HEADER.read_text())
    )
    assert len(first) == 17 and calls[:17] == first
    names = re.findall(r"\(\*(\w+)\)", header)
    assert names == re.findall(r"\(\*(\w+)\)", HEADER.with_name("capi.pxd").read_text())
    assert names == list(capi._CALLS)
    assert ctypes.c_uint32.from_address(capi.TABLE + 4).value == 8 + 8 * len(names)
    defined = re.findall(r"#define CARDCORE_(\w+) \(?(-?\d+)", header)
    constants = {name: int(value) for name, value in defined}
    assert constants.items() >= FIRST_CONSTANTS.items()
    assert constants == {name: getattr(capi, name) for name in constants}


@pytest.mark.parametrize("language", [["-xc", "-std=c99"], ["-xc++"]], ids=["c", "c++"])
def test_the_header_compiles_alone_without_warnings(language, tmp_path):
    require_compiler()
    warnings = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
    command = [*toolchain.compiler(), *language, *warnings, "-c", "-", "-o", tmp_path / "header.o"]
    source = f'#include "{HEADER.as_posix()}"\n'
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    if "cc1plus" in done.stderr:
        pytest.skip("there is no C++ compiler")
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("old", "new", "fits"),
    [
        ("int (*tensor_size)(const cardcore_position *position);", "", True),
        ("} cardcore_api;", "void (*later)(void); } cardcore_api;", False),
        ("CARDCORE_ABI 1", "CARDCORE_ABI 2", False),
    ],
    ids=["older", "newer", "other ABI"],
)
def test_a_module_gets_the_table_only_if_it_fits_its_header(tmp_path, old, new, fits):
    source = "#include <Python.h>\n" + HEADER.read_text().replace(old, new)
    source += "const void *table(void) { return cardcore_import(); }\n"
    table = compiled(source, tmp_path).table
    table.restype = ctypes.c_void_p
    if fits:
        assert table() == capi.TABLE
    else:
        with pytest.raises(ImportError, match="upgrade cardcore, or compile the module again"):
            table()


FIRST_CALLER = """
int finish(PyObject *state, PyObject *view, uint8_t *moves, int32_t *scores) {
    const cardcore_api *api = cardcore_import();
    struct { cardcore_position position; uint64_t guard; } root = {.guard = 7}, copy = root;
    uint64_t rng = 5;
    int count = 0;
    if (!api || api->load(&root.position, state)) return -1;
    if (view != Py_None) {
        cardcore_sampler *sampler = api->open_sampler(view);
        api->sample(&root.position, sampler, &rng);
        api->close_sampler(sampler);
    }
    api->copy(&copy.position, &root.position);
    while (api->player(&copy.position) != CARDCORE_NOBODY) {
        moves[count] = api->random_move(&copy.position, &rng);
        api->play(&copy.position, moves[count++]);
    }
    api->scores(&copy.position, scores);
    return root.guard == 7 && copy.guard == 7 ? count : -1;
}
"""


def test_a_module_built_with_the_first_header_still_runs(tmp_path):
    source = "#include <Python.h>\n" + FIRST_HEADER.read_text() + FIRST_CALLER
    finish = compiled(source, tmp_path).finish
    finish.argtypes = [ctypes.py_object] * 2 + [ctypes.c_void_p] * 2
    for game in DEFAULT_GAMES:
        state = play_randomly(game.deal(3), 3, moves=15)
        for view in (None, state.view(1)):
            moves, scores = blank(), blank(capi.MAX_SEATS, np.int32)
            count = finish(state, view, moves.ctypes.data, scores.ctypes.data)
            same = state.clone() if view is None else view.sample(5)
            for move in moves[:count]:
                same.play(move)
            assert same.is_over and tuple(scores[: game.players]) == tuple(same.scores())
