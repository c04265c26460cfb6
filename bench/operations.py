"""The hot paths, as calls that are both timed and counted in instructions.

An operation does the same work in every run. Keep it to a few milliseconds: callgrind is slow.
"""

import ctypes
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

import cardcore as cc
from bench.compiled import c_caller
from bench.deals import positions
from cardcore import capi
from cardcore._learning.imitation import FROM_NOTHING, Imitation

GAMES = [cc.Hearts(), cc.JinxHearts(), cc.Quinto(), cc.FourAFour()]
OTHER_TABLES = {"three_seats": cc.Hearts(players=3), "five_seats": cc.Hearts(players=5)}
PLAYOUTS = 2048
PERFT_LEAVES = 5000
ROWS = 512
ENDGAME_MOVES = 16
SOLVED_ROWS = 32
DEALS = 64
TRAINING_DEALS = 256
CONSTRAINED_DEALS = 8192
SIMULATIONS = 32
BOT_SIMULATIONS = 128
# With many moves to explain and few left to play, `expert` spends most on inference.
LATE_MOVES = {"hearts": 44, "jinx": 24, "quinto": 36, "4a4": 48}


@dataclass(frozen=True)
class Operation:
    name: str
    game: cc.Game
    call: Callable[[], object]
    units: int = 1  # playouts, leaves, worlds or rows in one call

    def __str__(self) -> str:
        return f"{self.name}-{self.game.name}"


def view_with_a_choice(game: cc.Game, moves: int) -> cc.View:
    """The mover's view after so many moves. A forced move would leave a bot nothing to search."""
    state = next(state for state in positions(game, moves) if len(state.distinct_moves()) > 2)
    assert state.player is not None
    return state.view(state.player)


def core_operations(game: cc.Game) -> list[Operation]:
    dealt = game.deal(1)
    midway = positions(game, moves=24)[0]
    move = midway.legal_moves()[0]
    depth = next(depth for depth in range(game.max_length) if midway.perft(depth) > PERFT_LEAVES)
    out = np.empty((PLAYOUTS, game.players), np.int16)

    def play_and_undo() -> None:
        midway.play(move)
        midway.undo()

    return [
        Operation("deal", game, lambda: game.deal(1)),
        Operation("legal_moves", game, midway.legal_moves),
        Operation("play_and_undo", game, play_and_undo),
        Operation("clone", game, midway.clone),
        Operation("key", game, midway.key),
        Operation("perft", game, lambda: midway.perft(depth), midway.perft(depth)),
        Operation("playouts", game, lambda: dealt.playouts(PLAYOUTS, 1, out=out), PLAYOUTS),
        Operation("simulate", game, lambda: cc.simulate(game, PLAYOUTS, 1, out=out), PLAYOUTS),
    ]


def operations_on_top(game: cc.Game) -> list[Operation]:
    """What is built on the core. These are timed at more sizes in their own benchmarks."""
    # A forced move would leave a bot nothing to search.
    midway = next(state for state in positions(game, moves=24) if len(state.distinct_moves()) > 2)
    assert midway.player is not None
    seat = midway.player
    view = midway.view(seat)
    batch = cc.Batch(game, ROWS, seed=1)
    legal, tensors = batch.legal(), batch.observe()
    ismcts = cc.bots.make("ismcts", seed=1, simulations=ROWS, policy="uniform")
    ending = positions(game, moves=game.max_length)[0]
    for _ in range(ENDGAME_MOVES):
        ending.undo()
    endings = cc.Batch.from_views([ending.view(seat)], SOLVED_ROWS, seed=1)

    def step_batch() -> None:
        batch.observe(tensors)
        batch.step(batch.legal(legal).argmax(axis=1))

    return [
        Operation("view", game, lambda: midway.view(seat)),
        Operation("sample", game, lambda: view.sample(1)),
        Operation("sample_hands", game, lambda: view.sample_hands(ROWS, 1), ROWS),
        Operation("evaluate", game, lambda: view.evaluate(ROWS, 1), ROWS),
        Operation("batch_step", game, step_batch, ROWS),
        Operation("ismcts", game, lambda: ismcts(view), ROWS),
        Operation("solve", game, lambda: cc.solve(ending)),
        Operation("batch_solve", game, lambda: endings.solve(seat), SOLVED_ROWS),
    ]


def learning_operations(game: cc.Game) -> list[Operation]:
    dealt, policy = game.deal(1), cc.Policy.default(game)
    states = [state for state in positions(game, moves=24) if not state.is_over]
    views = [state.view(state.player or 0) for state in states]
    weights = np.random.default_rng(1).random((game.players + 1, game.num_cards)) + 0.1
    values = np.zeros((len(views) * SIMULATIONS, game.players), np.float32)

    def free_model(tensors: NDArray[np.int8], legal: NDArray[np.bool_]) -> object:
        return np.zeros(legal.shape, np.float32), values[: len(legal)]

    def search() -> object:
        return cc.search(views, free_model, SIMULATIONS, 1)

    def sample_weighted() -> object:
        return views[0].sample_hands(ROWS, 1, weights=weights)

    def simulate() -> object:
        """Unlike the playouts of one state, these share no move."""
        return cc.simulate(game, DEALS, 1, policy=policy)

    def train() -> object:
        return cc.train(game, deals=TRAINING_DEALS, seed=1)

    return [
        Operation("policy_playouts", game, lambda: dealt.playouts(DEALS, 1, policy=policy), DEALS),
        Operation("policy_simulate", game, simulate, DEALS),
        Operation("train", game, train, TRAINING_DEALS),
        Operation("weighted_sample_hands", game, sample_weighted, ROWS),
        Operation("search", game, search, SIMULATIONS * len(views)),
    ]


def imitation_operations(game: cc.Game) -> list[Operation]:
    """The gradients alone: in a whole run this short, setting up would hide them."""
    trainer, teacher = Imitation(game, 1, None, 1).trainer, (cc.Policy.default(game), 1)
    pull, least_slope = FROM_NOTHING.pull, FROM_NOTHING.least_slope
    one_hot = np.eye(game.num_moves, dtype=np.float32)

    def from_policy() -> object:
        return trainer.imitate_policy(
            0, DEALS, teacher, pull=pull, least_slope=least_slope, match_share=0
        )

    def from_states() -> None:
        for state in trainer.played_deals(0, DEALS, match_share=0):
            states, moves = trainer.choices_in(state, 0xFF)
            trainer.imitate(0, states, one_hot[moves], pull=pull, least_slope=least_slope)

    return [
        Operation("imitate_policy", game, from_policy, DEALS),
        Operation("imitate_states", game, from_states, DEALS),
    ]


def search_operations(game: cc.Game) -> list[Operation]:
    """The search bots as they are by default, but for their budgets."""
    view, policy = view_with_a_choice(game, 16), cc.Policy.default(game)
    late = view_with_a_choice(game, LATE_MOVES[game.name])

    def move(name: str, bot: str, view: cc.View) -> Operation:
        player = cc.bots.make(bot, seed=1, simulations=BOT_SIMULATIONS)
        return Operation(name, game, lambda: player(view), BOT_SIMULATIONS)

    worlds, rows = cc.Batch.from_worlds(view, view.sample_hands(DEALS, 1), 1), np.arange(DEALS)

    def on_worlds(name: str, call: Callable[[], object]) -> Operation:
        return Operation(name, game, call, DEALS)

    def evaluate() -> object:
        return view.evaluate(SIMULATIONS, 1, policy=policy)

    return [
        Operation("policy_evaluate", game, evaluate, SIMULATIONS),
        move("pimc", "pimc", view),
        move("policy_ismcts", "ismcts", view),
        move("expert", "expert", view),
        move("inference", "expert", late),
        on_worlds("infer", lambda: late.infer(policy, DEALS, 1)),
        on_worlds("logits", lambda: worlds.logits(policy)),
        on_worlds("values", lambda: worlds.values(policy)),
        on_worlds("log_likelihoods", lambda: worlds.log_likelihoods(policy)),
        on_worlds("play_out", lambda: worlds.take(rows).play_out(policy, seed=1)),
    ]


def opponent_operations(game: cc.Game) -> list[Operation]:
    """A step of seat 0 in a batch that moves the other seats itself."""

    def step(name: str, rival: Callable[[cc.View], int]) -> Operation:
        batch = cc.Batch(game, DEALS, seed=1, opponents=[None] + [rival] * (game.players - 1))
        return Operation(name, game, lambda: batch.step(batch.legal().argmax(axis=1)), DEALS)

    return [
        step("policy_opponents", cc.Policy.default(game)),
        step("random_opponents", cc.bots.make("random", 1)),
    ]


def serving_operations(game: cc.Game) -> list[Operation]:
    """What every move of a served bot pays, and the arena's own cost beside its players'."""
    record = view_with_a_choice(game, 24).to_record()
    one, other = cc.bots.make("random", 1), cc.bots.make("random", 2)
    return [
        Operation("view_from_record", game, lambda: cc.view_from_record(record)),
        Operation("random_duel", game, lambda: cc.duel(game, one, other, DEALS, 1), DEALS),
    ]


def dealing_operations(game: cc.Game) -> list[Operation]:
    """Each call makes its table, and then deals from it."""
    where = [(seat, suit, range(1, 6)) for seat in range(3) for suit in "CDH"]
    hands = game.sample_hands(ROWS, 1)

    def deal() -> object:
        return game.sample_hands(CONSTRAINED_DEALS, 1, where=where)

    return [
        Operation("constrained_deals", game, deal, CONSTRAINED_DEALS),
        Operation("batch_from_hands", game, lambda: cc.Batch.from_hands(game, hands, 1), ROWS),
    ]


def compiled_operations(game: cc.Game) -> list[Operation]:
    """The loops of caller.c."""
    sampler = capi.sampler(view_with_a_choice(game, 16))
    policy = capi.policy(cc.Policy.default(game))
    tensor = np.empty(game.observation_shape, np.int8)

    def loop(name: str, count: int, *arrays: NDArray[np.integer]) -> Operation:
        function = c_caller()[name]

        def call() -> None:
            if function(ctypes.c_void_p(capi.TABLE), *(array.ctypes for array in arrays), count):
                raise RuntimeError(f"the table refused a call in {name}")

        return Operation(f"compiled_{name}", game, call, count)

    return [loop("rollouts", ROWS, sampler), loop("examples", SIMULATIONS, sampler, policy, tensor)]


def table_operations() -> list[Operation]:
    """What has code of its own at other tables."""
    names = {"deal", "perft", "playouts", "simulate", "sample_hands", "batch_step", "solve"}
    return [
        replace(operation, name=f"{operation.name}_{table}")
        for table, game in OTHER_TABLES.items()
        for operation in (*core_operations(game), *operations_on_top(game))
        if operation.name in names
    ]


def all_operations() -> list[Operation]:
    kinds = (
        core_operations,
        operations_on_top,
        learning_operations,
        imitation_operations,
        search_operations,
        opponent_operations,
        serving_operations,
        dealing_operations,
        compiled_operations,
    )
    usual = [operation for game in GAMES for kind in kinds for operation in kind(game)]
    return usual + table_operations()
