"""Renders the Cython that depends on which games there are, from cardcore/games/list.txt.

`x.pxd.in` and `x.pxi.in` are Tempita templates, and may use the methods of `Template`. Each kernel
that declares a `KernelVTable` also gets `instances/<kernel>.pxi`, which fills one for every game.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from Cython import Tempita

SOURCE = Path(__file__).parent
GAMES_FOLDER = SOURCE / "cardcore" / "games"
KERNELS_FOLDER = SOURCE / "cardcore" / "_kernels"


def defines(code: str, function: str) -> bool:
    return re.search(rf"^cdef [\w *]+\b{function}\(", code, re.MULTILINE) is not None


@dataclass(frozen=True)
class Game:
    folder: str

    @property
    def struct(self) -> str:
        return self.folder.title().replace("_", "") + "Position"

    @property
    def kind(self) -> str:
        return f"KIND_{self.folder.upper()}"

    def read(self, part: str) -> str:
        """One of the game's files, or "" if it has none such."""
        path = GAMES_FOLDER / self.folder / f"{part}.pxd"
        return path.read_text("utf-8") if path.is_file() else ""

    def format(self, code: str) -> str:
        return code.format(game=self.folder, struct=self.struct, kind=self.kind)


class Template:
    """What a template can use. Code in its calls may name {game}, {struct} and {kind}."""

    def __init__(self) -> None:
        lines = (GAMES_FOLDER / "list.txt").read_text("utf-8").splitlines()
        self.games = [Game(line) for line in lines if line and not line.startswith("#")]
        self.trick_games = [game for game in self.games if " Tricks " in game.read("position")]
        self.other_games = [game for game in self.games if game not in self.trick_games]
        self.passing_games = [game for game in self.games if " Passing " in game.read("position")]
        self.lane_games = [game for game in self.trick_games if game.read("lanes")]
        self.move_lane_games = [game for game in self.other_games if game.read("lanes")]

    def each(self, code: str, games: Iterable[Game] | None = None, indent: int = 1) -> str:
        """One line for each game."""
        lines = (game.format(code) for game in (self.games if games is None else games))
        return ("\n" + "    " * indent).join(lines)

    def cimports(self, part: str) -> str:
        """Dotted, since Cython mixes up files of one name that come by `from ... cimport`."""
        games = [game for game in self.games if game.read(part)]
        code = f"cimport cardcore.games.{{game}}.{part} as {{game}}_{part}"
        return self.each(code, games, indent=0)

    def dispatch(
        self, part: str, code: str, over: str = "Position", otherwise: str = "", indent: int = 1
    ) -> str:
        """Branch on a fused type, and run `code` with its first call going to the game's `part`.

        A game that lacks the function runs `otherwise`. Without that, the build fails.
        """
        games = {
            "Position": self.games,
            "TrickGamePosition": self.trick_games,
            "OtherGamePosition": self.other_games,
            "LaneGamePosition": self.lane_games,
            "MoveLanePosition": self.move_lane_games,
        }[over]
        function = re.findall(r"(\w+)\(", code)[0]
        lines: list[str] = []
        for game in games:
            if defines(game.read(part), function):
                body = game.format(code.replace(f"{function}(", f"{{game}}_{part}.{function}(", 1))
            elif not (body := otherwise):
                raise LookupError(f"games/{game.folder}/{part}.pxd must define {function}()")
            lines += [f"{'elif' if lines else 'if'} {over} is {game.struct}:", f"    {body}"]
        return ("\n" + "    " * indent).join(lines)

    def by_kind(self, code: str, games: Iterable[Game], indent: int = 1) -> str:
        """Branch at run time, on the `AnyPosition` called `position`."""
        branch = f"if position.turn.kind == {{kind}}:\n{'    ' * (indent + 1)}{code}"
        return self.each(branch, games, indent)

    def render(self, path: Path, **more: object) -> str:
        names = {name: getattr(self, name) for name in dir(self) if not name.startswith("_")}
        template = Tempita.Template(path.read_text("utf-8"), name=str(path))
        return str(template.substitute(names | more))


class Member(NamedTuple):
    """A member of a kernel's vtable. Its first parameter is an `AnyPosition*` or a `World*`."""

    result: str
    name: str
    parameters: str
    clauses: str
    function: str

    def call(self, game: Game) -> str:
        """The function takes the game's own struct first, and then the world if there is one."""
        first, *rest = re.findall(r"(\w+)\s*(?:,|$)", self.parameters)
        if re.match(r"(const )?World\*", self.parameters):
            rest, first = [first, *rest], f"{first}.position"
        call = f"{self.function}({', '.join([f'&{first}.{game.folder}', *rest])})"
        return call if self.result == "void" else f"return {call}"


def source_of(module: str) -> str:
    path = SOURCE / f"{module.replace('.', '/')}.pxd"
    return (path if path.is_file() else path.with_suffix(".pxd.in")).read_text("utf-8")


def with_includes(kernel: Path) -> str:
    """A kernel's source, with the package's files that it includes."""
    code = kernel.read_text("utf-8")
    included = re.findall(r'^include "(cardcore/.*)"', code, re.MULTILINE)
    return "".join((SOURCE / name).read_text("utf-8") for name in included) + code


def function_named(name: str, kernel: str) -> str:
    """The kernel's own, or else that of the first module which it cimports with `as`."""
    modules = re.findall(r"^cimport ([\w.]+) as (\w+)", kernel, re.MULTILINE)
    places = [("", kernel), *((f"{alias}.", source_of(module)) for module, alias in modules)]
    for prefix, code in places:
        if defines(code, name):
            return prefix + name
    raise LookupError(f"a kernel's vtable has the call {name}, but the kernel has no such function")


def instances_of(kernel: str, template: Template) -> str | None:
    vtable = re.search(r"^ctypedef (\w+) KernelVTable$", kernel, re.MULTILINE)
    if vtable is None:
        return None
    module = re.findall(rf"from ([\w.]+) cimport (?:\([^)]*|.*)\b{vtable[1]}\b", kernel)[0]
    header = re.sub("#.*", "", source_of(module))
    body = re.findall(rf"cdef struct {vtable[1]}:\n((?:    .*\n)+)", header)[0]
    members = re.findall(r"(\S.*) \(\*(\w+)\)\(([^)]*)\) (.*)", body)
    calls = [
        Member(result, name, " ".join(taken.split()).strip(","), end, function_named(name, kernel))
        for result, name, taken, end in members
    ]
    cimports = re.findall(r"^from [\w.]+ cimport (?:\([^)]*\)|.*)", header, re.MULTILINE)
    return template.render(KERNELS_FOLDER / "instances.in", calls=calls, header_cimports=cimports)


def render_all(folder: Path) -> None:
    """Write the files under `folder`, which then goes on Cython's include path."""
    template = Template()
    files: dict[Path, str | None] = {
        path.relative_to(SOURCE).with_suffix(""): template.render(path)
        for path in SOURCE.rglob("*.px[di].in")
    }
    for kernel in KERNELS_FOLDER.glob("*.pyx"):
        instances = instances_of(with_includes(kernel), template)
        files[Path("instances", f"{kernel.stem}.pxi")] = instances
    for name, text in files.items():
        path = folder / name
        # An unchanged file keeps its time, so that nothing is compiled again for it.
        if text is not None and not (path.is_file() and path.read_text("utf-8") == text):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
