"""A policy's file and pickle: nothing is lost, and a bad one gets a clear error."""

import io
import json
import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest

import cardcore as cc
from recipes.shipped_policies import RECIPES
from support import default_games

STORED = Path(__file__).parents[1] / "stored"
POLICY = cc.Policy.default("4a4")


@pytest.fixture
def path(tmp_path):
    POLICY.save(tmp_path / "policy")
    return tmp_path / "policy"


def rewrite(path, **changes):
    with np.load(path, allow_pickle=False) as file:
        arrays = {name: array for name, array in {**file, **changes}.items() if array is not None}
    with open(path, "wb") as file:
        np.savez(file, **arrays)


def replace_member(path, name, data):
    rewrite(path, **{name: None})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{name}.npy", data)


def test_saving_and_pickling_lose_nothing(path):
    for copy in cc.Policy.load(path), pickle.loads(pickle.dumps(POLICY)):
        assert copy == POLICY
        assert hash(copy) == hash(POLICY)
        assert copy.training == POLICY.training
        assert np.array_equal(copy._contents.critic, POLICY._contents.critic)
    assert cc.Policy.default("hearts") != POLICY


@pytest.mark.parametrize("version", [(1, 0), (2, 0), (3, 0)])
def test_each_version_of_npy_is_read_in_either_order(path, version):
    with np.load(path) as file:
        arrays = dict(file)
    with zipfile.ZipFile(path, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                np.lib.format.write_array(member, array.copy("F"), version)
    assert cc.Policy.load(path) == POLICY


def test_text_may_be_padded_and_in_either_byte_order(path):
    rewrite(path, game=np.array(POLICY._contents.game, ">U20"))
    assert cc.Policy.load(path) == POLICY


def test_a_policy_may_be_named_as_the_zip_that_it_is(tmp_path):
    POLICY.save(tmp_path / "policy.zip")
    assert cc.Policy.load(tmp_path / "policy.zip") == POLICY


def test_a_bot_keeps_its_policy_when_the_file_has_gone(path):
    bot = cc.bots.make("policy", 1, policy=path)
    path.unlink()
    assert pickle.loads(pickle.dumps(bot))._policy == POLICY


@default_games
def test_a_shipped_file_is_small_and_was_made_by_its_recipe(game):
    policy, recipe = cc.Policy.default(game), RECIPES[game.name]
    assert len(policy._encoded) < 2_000_000
    made = [[run["deals"], run["method"], run["games"], run.get("pool")] for run in policy.training]
    planned = [
        [
            deals,
            method._asdict(),
            [game._stored_options() for game in (*recipe.games, *more)],
            pool and pool._asdict(),
        ]
        for deals, method, more, pool in recipe.stages
    ]
    assert made == json.loads(json.dumps(planned))


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"format": 2}, "format version 2, which is newer"),
        ({"format": 2, "policy": None, "game": 7}, "format version 2, which is newer"),
        ({"format": 0}, "which no release wrote"),
        ({"format": "1"}, "'format' has the wrong type"),
        ({"format": None}, "no array 'format'"),
        ({"features": 99}, "features version 99, which is newer"),
        ({"game": "skat\x1b"}, r"'skat\\x1b', which is no game"),
        ({"game": "hearts"}, "'policy' has the wrong type or shape"),
        ({"policy": POLICY._weights.astype(np.int32)}, "must be int16"),
        ({"critic": np.array([{}], object)}, "'critic' has the wrong type"),
        ({"game": np.array(2**32 - 1, "<u4").view("<U1")}, "'game' holds no text"),
        ({"training": np.array(0x110000, ">u4").view(">U1")}, "'training' holds no text"),
        ({"training": "[1]"}, "no JSON list of runs"),
        ({"training": "[" * 100_000}, "no JSON list of runs"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_wrong_contents_are_named(path, changes, reason):
    rewrite(path, **changes)
    with pytest.raises(ValueError, match=f"cannot load the policy .*policy: .*{reason}"):
        cc.Policy.load(path)


def test_absurd_sizes_are_refused_before_memory_is_taken(path):
    header = io.BytesIO()
    claim = {"descr": "<i2", "fortran_order": False, "shape": (10**12, 32)}
    np.lib.format.write_array_header_1_0(header, claim)
    for data, reason in (header.getvalue(), "wrong type or shape"), (bytes(40 << 20), "too large"):
        POLICY.save(path)
        replace_member(path, "policy", data)
        with pytest.raises(ValueError, match=reason):
            cc.Policy.load(path)
    with open(path, "wb") as file:
        file.truncate(1 << 30)
    with pytest.raises(ValueError, match="too large"):
        cc.Policy.load(path)


def test_a_damaged_file_is_refused_or_whole(path):
    data, rng = path.read_bytes(), random.Random(0)
    for length in 0, 1, 100, len(data) // 2, len(data) - 1:
        path.write_bytes(data[:length])
        with pytest.raises(ValueError, match="cut off" if length > 1 else r"no \.npz"):
            cc.Policy.load(path)
    # The zip's own records are at its two ends.
    for place in [*rng.sample(range(-400, 400), 120), len(data) // 2]:
        damaged = bytearray(data)
        damaged[place] ^= rng.randrange(1, 256)
        path.write_bytes(damaged)
        try:
            assert cc.Policy.load(path) == POLICY
        except ValueError as error:
            assert str(error).startswith("cannot load the policy")


def assert_plays_as_recorded(policy, name, records):
    """Each record is a deal that the policy played against itself when it was stored."""
    deals = [deal for deal in cc.read_records(STORED / records) if deal.game.name == name]
    assert deals
    for deal in deals:
        state = deal.game.from_hands(deal.dealt_hands, deal.number, deal.totals)
        for seat, move in deal.history():
            assert policy(state.view(seat)) == move
            state.play(move)


@default_games
def test_stored_policies_keep_their_moves(game):
    policy = cc.Policy.load(STORED / f"policy-1-{game.name}.npz")
    assert_plays_as_recorded(policy, game.name, "policy-1.jsonl")
    assert_plays_as_recorded(pickle.loads(pickle.dumps(policy)), game.name, "policy-1.jsonl")


def with_second_features(name, path):
    """A stored policy with made-up weights in the rows that version 2 added."""
    path.write_bytes((STORED / f"policy-1-{name}.npz").read_bytes())
    with np.load(path) as file:
        first = file["policy"]
    rows = {"hearts": 576, "jinx": 720}[name]
    added = (np.arange(rows * 32, dtype=np.int64) ** 2 % 1009 - 504).astype(np.int16)
    rewrite(path, features=2, policy=np.vstack([first, added.reshape(rows, 32)]))
    return cc.Policy.load(path)


@pytest.mark.parametrize("name", ["hearts", "jinx"])
def test_policies_with_the_second_features_keep_their_moves(name, path):
    assert_plays_as_recorded(with_second_features(name, path), name, "policy-2.jsonl")


@pytest.mark.parametrize("name", ["hearts", "jinx"])
def test_a_file_needs_the_rows_of_the_features_that_it_names(name, path):
    first = (STORED / f"policy-1-{name}.npz").read_bytes()
    for data, claimed in (first, 2), (cc.Policy.default(name)._encoded, 1):
        path.write_bytes(data)
        rewrite(path, features=claimed)
        with pytest.raises(ValueError, match="'policy' has the wrong type or shape"):
            cc.Policy.load(path)


@pytest.mark.parametrize(
    ("game", "pair"), [(cc.Hearts(), "KH AH"), (cc.JinxHearts(), "8D 9D")], ids=["hearts", "jinx"]
)
def test_the_higher_of_touching_cards_is_passed_more_but_not_by_the_first_features(game, pair):
    lower, higher = map(game.parse_move, pair.split())
    first = cc.Policy.load(STORED / f"policy-1-{game.name}.npz")
    states = [game.deal(seed) for seed in range(400)]
    views = [s.view(s.player) for s in states if {lower, higher} <= set(s.legal_moves())]
    assert all(chances[higher] == chances[lower] for chances in map(first.chances, views))
    shipped = map(cc.Policy.default(game).chances, views)
    assert np.mean([chances[higher] > chances[lower] for chances in shipped]) > 0.7


def test_a_stored_pickle_keeps_its_policy():
    bot = pickle.loads((STORED / "policy-1-4a4.pickled").read_bytes())
    assert bot._policy == cc.Policy.load(STORED / "policy-1-4a4.npz")
