"""Each kind of file and pickle that a release writes, made as its users would.

`python -m storing tests/stored/release-X`, with this folder on the path, stores them for the
release that is installed. Stored pickles name the players and subclasses here, so those must stay.
"""

import json
import os
import pickle
import subprocess
import sys
from contextlib import chdir
from dataclasses import asdict, dataclass
from pathlib import Path
from unittest import mock

import numpy as np

import cardcore as cc
from cardcore.cli._players import read_player
from positions import position_of

GAMES = [
    cc.Hearts(jack_of_diamonds=-10),
    cc.JinxHearts(players=3),
    cc.Quinto(),
    cc.FourAFour(),
]
# Each is also given --resume FILE.json, --records FILE.jsonl and -n.
RUNS = {
    "duel": "duel hearts heuristic storing:lowest --rule passing=false --seed 5",
    "duel-of-matches": "duel jinx storing:lowest heuristic --matches --rule players=2 --seed 5",
    "arena": "arena jinx heuristic random policy --rule players=3 --seed 5",
    "arena-mixed": "arena jinx heuristic storing:lowest --rule players=3 --seating mixed --seed 5",
}
RUN_LENGTH = 2
MATCH_LENGTH = 2
MATCH_SEED = 5
PROGRAM = "import json, sys\nfor line in sys.stdin: print(json.loads(line)['legal'][0], flush=True)"


def lowest(view):
    return view.legal_moves()[0]


@dataclass
class Model:
    slope: float

    def __call__(self, tensors, legal):
        return (legal * np.arange(legal.shape[1]) * self.slope).astype(np.float32)


@dataclass
class Beliefs:
    weight: float

    def __call__(self, view):
        return np.full((view.game.players + 1, view.game.num_cards), self.weight)


class PlainGame(cc.Quinto):
    pass


class HouseGame(cc.Hearts):
    def __init__(self, house):
        super().__init__(passing=False)
        self.house = house


class HouseBot(cc.bots.PimcBot):
    def __init__(self, house):
        super().__init__(3, simulations=8, solve_cards=4)
        self.house = house


def played(state, moves=1000):
    for turn in range(moves):
        if not state.is_over:
            legal = state.legal_moves()
            state.play(legal[turn % len(legal)])
    return state


def positions():
    hands = ["QS 3C", "AS 4C", "2H 5C", "KH 6C"]
    starts = [
        cc.Hearts().from_position(hands, 0, points=[0, 5, 6, 0]),
        cc.JinxHearts(players=2).from_position(
            ["8C 1D 5D 6H 12H", "6C 2D 3D 8D 12D"], 1, points=[0, 10]
        ),
        position_of(played(cc.Quinto().deal(1), 41)),
        cc.FourAFour().from_position(["7H 7D 3C", "4C 9D", "AH 5S", "AC 6S"], 0),
    ]
    return [played(start, 1) for start in starts]


def states():
    return [played(game.deal(3, 1), moves) for game in GAMES for moves in (2, 17, 1000)]


def views():
    return [state.view(1) for state in states() + positions()]


def caught(call):
    try:
        call()
    except Exception as error:
        return error
    raise AssertionError("nothing was raised")


def fails_in_deal_1(view):
    return lowest(view) if view.number == 0 else "no move"


def core_objects(policy):
    hearts, jinx, quinto, four = GAMES
    view = played(four.deal(1), 9).view(played(four.deal(1), 9).player)
    match = cc.Match(quinto, 4, 3)
    played(match.state)
    played(match.next_deal(), 7)
    played(match.state)
    batches = [
        cc.Batch(hearts, 2, 1, opponents=[None, lowest, lowest, lowest], skip_forced=True),
        cc.Batch(jinx, 2, 1, 2, matches=True),
        cc.Batch.from_states(positions()[:1] * 2, 1, auto_reset=False),
        cc.Batch.from_views([view], 2, 1, auto_reset=False),
        cc.Batch(four, 2, 1, opponents=[policy, None, cc.bots.make("random", 1), lowest]),
    ]
    for batch in batches:
        batch.step(batch.choose())
    search = {"simulations": 8, "beliefs": Beliefs(2.0)}
    expert = cc.bots.make("expert", 1, simulations=8)
    return [
        *(*GAMES, PlainGame(), HouseGame("ours"), HouseGame("ours").deal(1)),
        *(*states(), *positions(), *views(), match, *batches, policy),
        *(game.deal(1).hand(0) for game in GAMES),
        *(cc.bots.make(name, 7) for name in cc.bots.NAMES),
        cc.bots.make("policy", 1, policy=policy),
        cc.bots.make("policy", 1, policy=Model(0.5)),
        cc.bots.make("pimc", 1, solve_cards=6, policy="uniform", **search),
        cc.bots.make("ismcts", 1, exploration=2.5, megabytes=1, policy=Model(1.0), **search),
        cc.bots.make("expert", 1, policy=policy, **search),
        cc.bots.make("expert", 1, seconds=0.001),
        cc.bots.from_model(Model(1.0), 0.5, 4, 1),
        HouseBot("ours"),
        expert.analyse(view),
        cc.search([view], Model(0.1), 8, 1),
        cc.review(played(jinx.deal(1), 12), 0, expert),
        cc.solve(positions()[0]),
        quinto.cut(1),
        list(cc.Phase),
        cc.duel(jinx.replace(players=2), lowest, cc.bots.make("random", 1), range(3, 5), 1),
        cc.arena(quinto, [lowest, cc.bots.make("heuristic", 1)], 1, 1, matches=True),
        caught(lambda: cc.duel(hearts, lowest, fails_in_deal_1, 2, 1)),
        caught(lambda: hearts.cards("1X")),
        caught(lambda: positions()[0].play("KH")),
        caught(lambda: cc.game("bridge")),
        caught(lambda: cc.from_record({})),
        caught(lambda: cc.solve(hearts.deal(1), max_nodes=1)),
        # By reference, as in a functools.partial.
        [getattr(cc, name) for name in cc.__all__ if name != "bots"],
        [getattr(cc.bots, name) for name in cc.bots.__all__ if name != "NAMES"],
    ]


def openspiel_objects():
    from cardcore import openspiel

    dealing = openspiel.load(GAMES[0]).new_initial_state()
    for _ in range(5):
        dealing.apply_action(dealing.legal_actions()[0])
    return [openspiel.load(GAMES[1], 2, [1, 2, 3]), dealing, *map(openspiel.mirror, states()[1::3])]


def gymnasium_objects():
    from cardcore import gymnasium

    one = gymnasium.env(GAMES[0], lowest, 2, skip_forced=True, render_mode="ansi")
    many = gymnasium.vector_env(GAMES[1], 2, lowest, 1, strict=True)
    one.reset(seed=1)
    one.step(one.action_masks().argmax())
    many.reset(seed=1)
    many.step(many.action_masks().argmax(axis=1))
    return [one, many, gymnasium.env("jinx", "heuristic", matches=True)]


def pettingzoo_objects():
    from cardcore import pettingzoo

    envs = [pettingzoo.env(GAMES[1]), pettingzoo.raw_env(GAMES[2], "ansi")]
    for env in envs:
        env.reset(seed=1)
        env.step(env.last()[0]["action_mask"].argmax())
    return [*envs, pettingzoo.env("jinx")]


def facts_of(item):
    """Plain data, and only what is promised for every release. It may play the item on."""
    match item:
        case cc.Game():
            return {"class": type(item).__name__, "name": item.name, **item.options, **own(item)}
        case cc.CardSet():
            return {"names": str(item), "mask": int(item)}
        case cc.State():
            return {**item.to_record(), "legal": item.legal_moves(), "player": item.player}
        case cc.View():
            seen = {"seat": item.seat, "hand": str(item.hand), "history": item.history()}
            return {**seen, "worlds": item.count_worlds(), "tensor": item.tensor().tobytes()}
        case cc.Batch():
            rows = [item.state(row).to_record() for row in range(item.size)]
            facts = {"rows": rows, "auto_reset": item.auto_reset, "threads": item.threads}
            return facts | {"seed": item.seed, "later": later_in_batch(item)}
        case cc.Match():
            now = item.state.to_record()
            following = [str(hand) for hand in item.next_deal().dealt_hands]
            return {"state": now, "totals": item.totals, "next": following}
        case cc.ArenaResult():
            facts = {"names": item.names, "returns": item.returns.tolist(), "seed": item.seed}
            how = {"seating": item.seating, "matches": item.matches, "game": facts_of(item.game)}
            return {**facts, **how, "numbers": item.numbers.tolist()}
        case cc.Solution():
            return asdict(item)
        case cc.Policy():
            moves = [item(view) for view in views() if view.game.name == "4a4" and is_to_move(view)]
            return {"training": json.dumps(item.training), "moves": moves}
        case cc.SearchResult():
            return {name: (it.dtype.str, it.tobytes()) for name, it in item._asdict().items()}
        case cc.PlayerError():
            where = {"name": item.name, "index": item.index, "seat": item.seat}
            result = item.result and facts_of(item.result)
            return {"message": str(item), **where, "record": item.record, "result": result}
        case list():
            return {"items": [getattr(each, "__name__", None) or repr(each) for each in item]}
        case _ if callable(item):
            # A policy's own repr is not promised.
            facts = {"class": type(item).__name__, "repr": repr(item).partition("<Policy")[0]}
            view = positions()[3].view(1)
            return {**facts, **own(item), "moves": item(view) in view.legal_moves()}
        case _:
            return {"class": type(item).__name__, "repr": repr(item)}


def is_to_move(view):
    return view.player == view.seat


def own(item):
    return {"house": getattr(item, "house", None)}


def later_in_batch(batch):
    """Past the end of a deal. In 4A4 an opponent draws at random, and draws are not promised."""
    seats = set()
    for _ in range(40):
        rows = np.flatnonzero(batch.players >= 0)
        seats.update(batch.players[rows].tolist())
        batch.step(batch.legal(rows=rows).argmax(axis=1), rows=rows)
    return sorted(seats), batch.game.name == "4a4" or batch.hands().tolist()


def openspiel_facts(item):
    if not hasattr(item, "history"):
        return dict(item.get_parameters())
    history = item.history()
    while not item.is_terminal():
        item.apply_action(item.legal_actions()[0])
    return {"history": history, "returns": list(item.returns())}


def gymnasium_facts(env):
    """The rest of the episode in play. Then another must start."""
    import gymnasium

    steps, is_over = [], False
    try:
        env.action_masks()
    except gymnasium.error.ResetNeeded:
        is_over = True
    while not is_over:
        tensor, reward, done, *_ = env.step(env.action_masks().argmax(axis=-1))
        steps.append((int(tensor.sum()), np.asarray(reward).tolist()))
        is_over = np.any(done)
    shape = env.reset()[0].shape
    env.step(env.action_masks().argmax(axis=-1))
    return {"steps": steps, "shape": shape, "render_mode": env.render_mode}


def pettingzoo_facts(env):
    """The rest of the deal in play. Then another must start."""
    steps = []
    for agent in env.agent_iter() if hasattr(env.unwrapped, "deal") else ():
        seen, reward, is_over, *_ = env.last()
        steps.append((agent, int(seen["observation"].sum()), float(reward)))
        env.step(None if is_over else seen["action_mask"].argmax())
    env.reset()
    return {"steps": steps, "agents": env.agents, "render_mode": env.render_mode}


EXTRAS = {
    "openspiel": (openspiel_objects, openspiel_facts),
    "gymnasium": (gymnasium_objects, gymnasium_facts),
    "pettingzoo": (pettingzoo_objects, pettingzoo_facts),
}


def answers_in(state):
    """Finish a deal in which `heuristic` has all seats but 1, and return what is typed there."""
    answers = []
    while not state.is_over:
        rival = read_player("heuristic", MATCH_SEED, state.player)  # as the command seeds it
        move = (lowest if state.player == 1 else rival)(state.view(state.player))
        answers += [state.game.move_name(move)] * (state.player == 1)
        state.play(move)
    return answers


def cardcore(command, folder, answers=()):
    words = [sys.executable, "-m", "cardcore", *command.split()]
    typed = "".join(f"{answer}\n" for answer in answers).encode()
    subprocess.run(words, cwd=folder, input=typed, stdout=subprocess.DEVNULL, check=True)


def run_command(name, deals):
    return f"{RUNS[name]} --resume {name}.json --records {name}.jsonl -n {deals}"


def store_pickle(path, objects, facts):
    """The facts are read from copies, since reading them plays on."""
    copies = pickle.loads(pickle.dumps(objects))
    with path.open("xb") as file:
        pickle.dump(list(zip(objects, map(facts, copies), strict=True)), file)


def store_tables(folder):
    """Other seats and decks: a policy for each, the deal that it plays, and pickles."""
    tables = [
        cc.Hearts(players=5),
        cc.Hearts.preset("tiny"),
        cc.JinxHearts(players=3, hand_size=4),
    ]
    deals, objects = [game.deal(3) for game in tables], []
    for index, state in enumerate(deals):
        policy = cc.train(state.game, deals=64, seed=1)
        policy.save(folder / f"table-{index}.npz")
        objects += [state.game, played(state.clone(), 3).view(1), cc.Batch(state.game, 2, 1), state]
        while not state.is_over:
            state.play(policy(state.view(state.player)))
    cc.write_records(folder / "tables.jsonl", deals)
    store_pickle(folder / "tables.pickle", objects, facts_of)


def store_all(folder):
    folder.mkdir()
    store_tables(folder)
    policy = cc.train(GAMES[3], deals=256, seed=1)
    policy.save(folder / "policy.npz")
    store_pickle(folder / "core.pickle", core_objects(policy), facts_of)
    # A program's pickle holds its folder, and where it was found.
    with chdir("/"), mock.patch.dict(os.environ, PATH=os.defpath):
        program = cc.bots.program(["python3", "-c", PROGRAM], timeout=60)
    (folder / "program.pickle").write_bytes(pickle.dumps(program))
    for extra, (objects, facts) in EXTRAS.items():
        store_pickle(folder / f"{extra}.pickle", objects(), facts)
    for ending in ("", ".gz", ".bz2", ".xz"):
        cc.write_records(folder / f"records.jsonl{ending}", states() + positions())
    lines = [json.dumps(view.to_record()) + "\n" for view in views()]
    (folder / "views.jsonl").write_text("".join(lines), "utf-8")
    for name in RUNS:
        cardcore(run_command(name, RUN_LENGTH), folder)
    for game in GAMES:
        match = cc.Match(game, MATCH_SEED, MATCH_LENGTH)
        answers = answers_in(match.state) + answers_in(match.next_deal())[:5]
        rules = " ".join(f"--rule {name}={value}" for name, value in game.options.items())
        settings = f"{rules} --bot heuristic --seat 1 -n {MATCH_LENGTH} --seed {MATCH_SEED}"
        cardcore(f"play {game.name} {settings} --save match-{game.name}.jsonl", folder, answers)


if __name__ == "__main__":
    import storing  # so that pickles name this module, and not __main__

    storing.store_all(Path(sys.argv[1]))
