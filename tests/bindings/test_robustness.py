"""No input from Python crashes the interpreter, and a call that is refused changes nothing."""

import contextlib
import copy
import importlib
import inspect
import pickle
import pkgutil
import random
import sys
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cardcore as cc
import wild
from cardcore._bindings.cpu import PATHS
from support import default_games

OPERATORS = {
    "__call__",
    "__contains__",
    "__eq__",
    "__or__",
    "__sub__",
    "__le__",
    "__str__",
    "__repr__",
}
PUBLIC_CALLS = [
    *(item for item in map(vars(cc).get, cc.__all__) if callable(item)),
    cc.bots.make,
    cc.Batch.from_states,
    cc.Hearts.preset,
    cc.Quinto.cut,
]
PUBLIC_CALLS = [
    call for call in PUBLIC_CALLS if not {Exception, str} & set(getattr(call, "__mro__", ()))
]
MODULES = [
    importlib.import_module(module.name)
    for module in (
        *pkgutil.iter_modules(cc.__path__, "cardcore."),
        *pkgutil.iter_modules(cc._bindings.__path__, "cardcore._bindings."),
    )
    # The calls of `exits` are there to end the process.
    if "._" in module.name and not module.ispkg and not module.name.endswith(".exits")
]
KERNELS = tuple(f"cardcore._kernels.{path}." for path in PATHS)
MODULES += [module for name, module in sorted(sys.modules.items()) if name.startswith(KERNELS)]
COMPILED = [module for module in MODULES if (module.__file__ or "").endswith(".so")]
COMPILED_CALLS = [
    item
    for module in COMPILED
    for name, item in vars(module).items()
    if inspect.isbuiltin(item) and item.__self__ in (module, None) and name != "load_kernel"
    # Pickles know a few by the name of the package.
    if item.__module__.split(".")[-1] in (module.__name__.split(".")[-1], "cardcore")
]
CLASSES = {
    item
    for module in [cc, *COMPILED]
    for item in vars(module).values()
    if inspect.isclass(item) and item.__module__.startswith("cardcore")
    if not issubclass(item, Exception | cc.Phase)
}


def name_of(item):
    return getattr(item, "__qualname__", None) or item.__name__


@pytest.fixture(scope="module", autouse=True)
def in_a_scratch_folder(tmp_path_factory):
    with contextlib.chdir(tmp_path_factory.mktemp("wild")):
        yield


def check_whole(subject):
    """An object is sound if the checked way back from its pickle gives it again."""
    twin = pickle.loads(pickle.dumps(subject))
    assert repr(twin) == repr(subject)
    if isinstance(subject, cc.State | cc.View):
        assert (twin, twin.key(), twin.legal_moves()) == (
            subject,
            subject.key(),
            subject.legal_moves(),
        )
    if isinstance(subject, cc.Batch):
        assert (twin.observe() == subject.observe()).all()


@pytest.mark.parametrize(
    "kind", ["games", "states", "views", "card_sets", "batches", "matches", "bots"]
)
@given(data=st.data())
def test_members_in_any_order_with_any_arguments(kind, data):
    subject = data.draw(getattr(wild, kind))
    members = [name for name in dir(subject) if name[0] != "_" or name in OPERATORS]
    for name in data.draw(st.lists(st.sampled_from(members), min_size=4, max_size=8)):
        before = pickle.dumps(subject)
        try:
            member = getattr(subject, name)
            if callable(member):
                wild.call_wildly(data.draw, member)
        except wild.REFUSALS:
            assert pickle.dumps(subject) == before
        except IndexError:
            assert name in ("undo", "state")
        except AttributeError as error:
            assert f"has no {name}" in str(error)
    check_whole(subject)


@pytest.mark.parametrize("function", PUBLIC_CALLS, ids=name_of)
@settings(max_examples=settings().max_examples // 2)
@given(data=st.data())
def test_public_calls_with_any_arguments(function, data):
    result = None
    with contextlib.suppress(*wild.REFUSALS, OSError):
        result = wild.call_wildly(data.draw, function)
    if isinstance(result, cc.Game | cc.State | cc.View | cc.Batch | cc.Match):
        check_whole(result)


@pytest.mark.parametrize("function", COMPILED_CALLS, ids=name_of)
@settings(max_examples=settings().max_examples // 2)
@given(data=st.data())
def test_private_compiled_calls_with_any_arguments(function, data):
    with wild.any_error():
        wild.call_wildly(data.draw, function)


@pytest.mark.parametrize("cls", sorted(CLASSES, key=name_of), ids=name_of)
@settings(max_examples=settings().max_examples // 4)
@given(data=st.data())
def test_objects_made_without_init(cls, data):
    blanks = []
    for base in cls.__mro__:
        with contextlib.suppress(TypeError):
            blanks.append(base.__new__(cls))
        with contextlib.suppress(TypeError):
            subclass = type("Subclass", (cls,), {})
            blanks.append(base.__new__(subclass))
    # All members of all blanks are more than Hypothesis can draw for one example.
    some = slice(data.draw(st.integers(0, 5)), None, 6)
    # By index, since old versions of Hypothesis print what they draw, and a blank has no repr.
    for blank in blanks and [blanks[data.draw(st.integers(0, len(blanks) - 1))]]:
        for use in (repr, str, hash, len, copy.copy, pickle.dumps, cc.Match, cc.solve):
            with wild.any_error():
                use(blank)
        for use in (cc.simulate, cc.Batch):
            with wild.any_error():
                use(blank, 1)
        for name in dir(cls)[some]:
            with wild.any_error():
                member = getattr(blank, name)
                if callable(member) and not name.startswith("__"):
                    wild.call_wildly(data.draw, member)


def damaged(draw, value):
    """The value with one part of it, at any depth, changed."""
    if isinstance(value, tuple | list) and value and draw(st.integers(0, 4)):
        index = draw(st.integers(0, len(value) - 1))
        middle = [damaged(draw, value[index])] if draw(st.integers(0, 5)) else []
        return type(value)([*value[:index], *middle, *value[index + 1 :]])
    if isinstance(value, bytes) and value and draw(st.integers(0, 4)):
        index = draw(st.integers(0, len(value) - 1))
        return value[:index] + draw(st.binary(max_size=2)) + value[index + 1 :]
    if type(value) is int and draw(st.booleans()):
        return value ^ 1 << draw(st.integers(0, 65))
    return draw(wild.anything)


@pytest.mark.parametrize("kind", ["games", "states", "views", "card_sets", "batches", "matches"])
@settings(max_examples=settings().max_examples * 2)
@given(data=st.data())
def test_damaged_pickles_are_refused_or_give_a_sound_object(kind, data):
    rebuild, arguments, *_ = data.draw(getattr(wild, kind)).__reduce__()
    try:
        rebuilt = rebuild(*damaged(data.draw, arguments))
    except wild.REFUSALS:
        return
    check_whole(rebuilt)


@default_games
def test_two_threads_on_one_state_view_and_batch(game):
    state, batch = game.deal(0), cc.Batch(game, 300, seed=0, threads=2)
    views = [state.view(0)]
    uses = [
        lambda: state.play(random.choice(state.legal_moves() or [0])),
        lambda: state.play(game.move_name(random.choice(state.legal_moves() or [0]))),
        lambda: state.history() and random.random() < 0.8 and state.undo(),
        lambda: check_whole(pickle.loads(pickle.dumps(state))),
        lambda: cc.from_record(state.to_record()),
        lambda: (str(state), state.playouts(70), state.perft(2)),
        lambda: views.append(state.view(0)),
        lambda: (views[-1].sample_hands(50), views[-1].evaluate(20), views[-1].sample()),
        lambda: batch.step(batch.legal().argmax(axis=1)),
        lambda: (batch.observe(), batch.state(3)),
    ]
    faults = []

    def work(seed):
        for use in random.Random(seed).choices(uses, k=1000):
            try:
                use()
            except (cc.IllegalMove, IndexError):
                pass  # the other thread moved first
            except Exception as error:
                if "batch is in use" not in str(error):
                    faults.append(error)

    threads = [threading.Thread(target=work, args=(seed,)) for seed in range(2)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
    finally:
        sys.setswitchinterval(interval)
    assert faults == []
    for subject in (state, batch, views[-1]):
        check_whole(subject)
