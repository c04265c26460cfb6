"""The manual's examples run, its links lead somewhere, and every public name is documented."""

import ast
import doctest
import importlib
import inspect
import pkgutil
import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import cardcore as cc
from support import DEFAULT_GAMES, default_games

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("examples/*.md")]
EXAMPLE = re.compile(r"^```(python|pycon)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def text_of(page):
    return page.read_text(encoding="utf-8")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize("page", [p for p in PAGES if EXAMPLE.search(text_of(p))], ids=name_of)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, code in EXAMPLE.findall(text_of(page)):
        if language == "python":
            exec(compile(code, str(page), "exec"), names)
        else:
            session = doctest.DocTestParser().get_doctest(code, names, page.name, str(page), 0)
            runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
            assert runner.run(session, clear_globs=False).failed == 0
            names = session.globs


def recipe(page, name):
    """The function of this name in a page's examples."""
    codes = [code for _, code in EXAMPLE.findall(text_of(ROOT / "docs" / page))]
    (code,) = [code for code in codes if f"def {name}(" in code]
    (function,) = [node for node in ast.parse(code).body if getattr(node, "name", "") == name]
    names = {"np": np, "cc": cc}
    exec(ast.unparse(function), names)
    return names[name]


@default_games
def test_the_recipe_for_beliefs_finds_the_hands_that_a_model_knows(game):
    state, beliefs_of = game.deal(3), recipe("hidden-information.md", "beliefs_of")
    hands = [state.hand(seat) for seat in range(game.players)]
    for seat in range(game.players):
        known = np.zeros((game.players + 1, game.num_cards))
        for place, cards in enumerate([*hands[seat:], *hands[:seat], state.face_down]):
            known[place, list(cards)] = 1
        view = state.view(seat)
        world = view.sample(1, weights=beliefs_of(lambda _, known=known: known)(view))
        assert [world.hand(other) for other in range(game.players)] == hands


@pytest.mark.parametrize("has_values", [False, True])
def test_the_recipe_for_padding_changes_only_the_sizes(has_values):
    sizes = []

    def model(tensors, legal):
        sizes.append(len(tensors))
        logits = tensors[:, :52] * 1.0
        return (logits, logits[:, :4]) if has_values else logits

    views = [cc.Hearts().deal(seed).view(0) for seed in range(5)]
    plain = cc.search(views, model, 8, seed=1)
    assert any(size.bit_count() > 1 for size in sizes)
    sizes.clear()
    padded = cc.search(views, recipe("models.md", "padded")(model), 8, seed=1)
    assert np.array_equal(padded.targets, plain.targets)
    assert {size.bit_count() for size in sizes} == {1}


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", text_of(page), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", text_of(page), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), anchor


def test_the_readme_lists_every_page():
    for page in ROOT.glob("docs/*.md"):
        assert f"docs/{page.name}" in text_of(ROOT / "README.md")


def test_the_rules_page_has_every_option_with_its_default():
    rules = text_of(ROOT / "docs" / "rules.md")
    for game in DEFAULT_GAMES:
        for name, value in game.options.items():
            assert f"| `{name}` | `{value!r}` |".replace("'", '"') in rules


def public_objects():
    names = [module.name for module in pkgutil.iter_modules(cc.__path__) if module.name[0] != "_"]
    for module in [cc, *(importlib.import_module(f"cardcore.{name}") for name in names)]:
        yield module.__name__, module
        # A folder of Cython headers has no code.
        for name in module.__all__ if module.__file__ else ():
            item = getattr(module, name)
            if callable(item):
                yield f"{module.__name__}.{name}", item
            for base in item.__mro__ if inspect.isclass(item) else ():
                for member, value in vars(base).items():
                    is_code = inspect.isroutine(value) or callable(value)
                    is_code |= inspect.isdatadescriptor(value)
                    is_ours = base.__module__.startswith("cardcore")
                    if (
                        is_ours
                        and is_code
                        and member[0] != "_"
                        and not inspect.ismemberdescriptor(value)
                    ):
                        yield f"{name}.{member}", getattr(base, member)


def test_every_public_name_has_a_docstring():
    objects = dict(public_objects())
    assert {"State.play", "Hearts.moon", "cardcore.simulate"} <= set(objects)
    is_code = {name: not inspect.ismodule(item) or item.__file__ for name, item in objects.items()}
    assert [name for name, item in objects.items() if is_code[name] and not item.__doc__] == []


def signatures_in(page):
    """Yield the name and the parameters of each code span that reads as the head of a `def`."""
    prose = re.sub(r"```.*?```", "", text_of(page), flags=re.DOTALL)
    for name, listed in re.findall(r"`([\w.]+)\(([^`]*)\)`", prose):
        # `policy=` names a keyword and leaves out its default, and `...` leaves out the rest.
        listed = re.sub(r"=(?=,|$)", "=...", re.sub(r",?\s*\.\.\.$", "", listed))
        with suppress(SyntaxError):
            yield name, ast.parse(f"def f({listed}): pass").body[0].args


def fits(written, real):
    """Whether the manual's parameters have the real ones' names, order, kinds and defaults."""
    positional = [
        name for name, p in real.items() if p.kind <= p.POSITIONAL_OR_KEYWORD and name != "self"
    ]
    takes_any = any(p.kind == p.VAR_KEYWORD for p in real.values())
    names = [argument.arg for argument in written.args]
    keywords = [argument.arg for argument in written.kwonlyargs]
    required = len(names) - len(written.defaults)
    defaults = zip(names[required:] + keywords, written.defaults + written.kw_defaults, strict=True)
    stated = {}
    for name, default in defaults:
        if name not in real and not takes_any:
            return False
        if name in real and isinstance(default, ast.Constant) and default.value is not ...:
            stated[name] = default.value
    are_defaults = [real[name].default == value for name, value in stated.items()]
    is_in_order = names == positional[: len(names)]
    if not any(are_defaults) and not (required and is_in_order):
        # A call, such as `cc.Hearts(passing=False)`, and no signature.
        return required <= len(positional)
    return is_in_order and all(are_defaults) and not set(keywords) & set(positional)


@pytest.mark.parametrize(
    ("listed", "is_right"),
    [
        ("view, seed=None, *, weights=None", True),
        ("view, seed=None", True),
        ("view, seed=None, weights=None", False),
        ("view, *, seed=None", False),
        ("view, seed=0", False),
        ("state, seed=None", False),
        ("view, rng=None", False),
    ],
)
def test_a_wrong_signature_is_noticed(listed, is_right):
    real = inspect.signature(lambda view, seed=None, *, weights=None: None).parameters
    assert fits(ast.parse(f"def f({listed}): pass").body[0].args, real) == is_right


def test_the_manuals_signatures_are_the_real_ones():
    real = defaultdict(list)
    for name, item in public_objects():
        with suppress(TypeError, ValueError):  # no function, or one of ctypes
            parameters = inspect.signature(item).parameters
            real[name.rpartition(".")[2]].append(parameters)
    checked, wrong = 0, []
    for page in PAGES:
        for name, written in signatures_in(page):
            defaults = written.defaults + written.kw_defaults
            if any(isinstance(default, ast.Constant) for default in defaults):
                checked += 1
                if not any(fits(written, each) for each in real[name.rpartition(".")[2]]):
                    wrong.append(f"{page.name}: {name}({ast.unparse(written)})")
    assert not wrong, "\n".join(wrong)
    assert checked > 30
