"""The manual's examples run, its links lead somewhere, and every public name is documented."""

import doctest
import importlib
import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import cardcore as cc
from support import DEFAULT_GAMES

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
                    is_code = callable(value) or inspect.isdatadescriptor(value)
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
