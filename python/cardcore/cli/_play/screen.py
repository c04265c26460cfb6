"""Everything that the person sees. Nothing here shows what their seat could not know."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from rich.text import Text

from cardcore._bindings.state import State
from cardcore._bindings.view import View
from cardcore._games.base import Game
from cardcore._review.action_values import Valued
from cardcore._review.deals import with_error
from cardcore.cli import _output as output
from cardcore.cli._card_rendering import CardRenderer
from cardcore.cli._play.answers import Command, picks_left
from cardcore.cli._play.score_breakdown import finished_trick, score_breakdown
from cardcore.errors import printable
from cardcore.phase import Phase

_MARGIN = 10
PROMPT = "> ".rjust(_MARGIN)
_COMPASS = ("You", "West", "North", "East")
_HELP = {
    Command.HINT: "the best moves and their values, from what you know",
    Command.UNDO: "take back your last move in this deal",
    Command.SCORE: "the score sheet",
    Command.RULES: "the game in short",
    Command.QUIT: "leave the table",
}


class Screen:
    """Writes a running account, with labels in the margin and a line for each trick."""

    def __init__(self, game: Game, seat: int, deals: int | None = None) -> None:
        self.seat = seat
        self._deals = deals
        self._game = game
        self._console = output.console()
        self._render = CardRenderer(game, self._console.options.ascii_only)
        self._column = 0  # above 0 while a line is open
        count = game.players
        names = _COMPASS if count == 4 else ("You", *(f"Bot{n}" for n in range(1, count)))
        self.names = [names[(other - seat) % count] for other in range(count)]

    # Before and between the deals.

    def welcome(self, bot: str, seed: int) -> None:
        title = Text(output.describe_game(self._game), "bold")
        self._console.print(title + Text(f" against {printable(bot)}, seed {seed}", "not bold"))
        self.rules()
        self.note("Type a move, or hint, undo, score, rules, help or quit.")

    def rules(self) -> None:
        for index, line in enumerate([*self._game._rules_summary(), self._end_of_match()]):
            self._row("" if index else "Rules", line)

    def help(self) -> None:
        if not self._game._has_tricks:
            typing = "ranks in any order, as in 7, 77, 10 J Q or 44A; p passes"
        else:
            *suits, last = map(str.lower, self._game._suit_names)
            lowest = self._game._lowest_card.lower()
            typing = f"rank and suit ({', '.join(suits)} or {last}), as in {lowest} or 10h"
            if getattr(self._game, "passing", False):
                typing += "; the cards to pass can share a line"
        self._row("a move", typing)
        self._row("Enter", "makes the move if there is only one")
        self._row("Tab", "completes a move at a terminal, where Up recalls an earlier line")
        for command, about in _HELP.items():
            self._row(command, about)

    def cut(self, cuts: Sequence[tuple[int, int]]) -> None:
        self._blank()
        self._row("Cut", _spaced(self._named(seat, self._render.card(card)) for card, seat in cuts))
        partner = self.names[(self.seat + 2) % 4]
        self._row("", f"The two highest are partners, so you play with {partner}.")

    def new_deal(self, view: View) -> None:
        self._blank()
        title = f"Deal {view.number + 1}: {self._does(view.dealer, 'deal')}"
        self._console.rule(Text(title, "bold"), align="left", style="dim")

    def end_of_deal(self, state: State) -> None:
        if not self._game._has_tricks:
            self._blank()
            for seat in self._seats():
                self._row(self.names[seat], self._render.hand(state.hand(seat)) or "went out")
            return
        face_down, rest = score_breakdown(state)
        if state.face_down:
            taken = [Text("   "), self._taking(*face_down, "them")] if face_down else []
            self._row("Face down", Text.assemble(self._render.hand(state.face_down), *taken))
        if self._game._tricks_score:
            self._show_tricks(state, rest)
        elif any(rest):
            changes = (
                f"{name} {rest[seat]:+}" for seat, name in self._sides().items() if rest[seat]
            )
            self._row("Then", "   ".join(changes))

    def sheet(self, deals: Sequence[State]) -> None:
        sides = self._sides()
        table = output.table("Deal", *sides.values())
        table.columns[0].justify, table.columns[0].min_width = "left", _MARGIN - 2
        finished = [deal for deal in deals if deal.is_over]
        for deal in finished:
            table.add_row(str(deal.number + 1), *(str(deal.scores()[seat]) for seat in sides))
        totals = (str(sum(deal.scores()[seat] for deal in finished)) for seat in sides)
        table.add_row("Total", *totals, style="bold")
        self._blank()
        self._console.print(table)

    def winners(self, seats: Sequence[int]) -> None:
        names = [self.names[seat] for seat in self._seats() if seat in seats]
        is_shared = len(seats) > self._game.players // self._game._sides
        listed = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
        verb = "share" if is_shared else "win" if len(seats) > 1 or self.seat in seats else "wins"
        self._blank()
        self._console.print(Text(f"{listed} {verb} the match.", "bold"))

    def offer_review(self) -> None:
        self._blank()
        self._row("Review", "See the moves that cost you most? Type y, or Enter to leave.")

    def unfinished(self, deals: Sequence[State]) -> None:
        with suppress(OSError):  # the terminal may be gone
            self.end_line()
            if len(deals) > 1 and not deals[-1].is_over:
                self.sheet(deals)
            self._console.print(f"You left the match in deal {len(deals)}.")

    # During a deal.

    def move(self, before: State, after: State) -> None:
        """Tell of a move, which must not be another seat's refusal."""
        seat, move = after.history()[-1]
        if before.phase == Phase.PASS:
            if after.phase != Phase.PASS:
                giver = self.names[(self.seat - after.pass_offset) % self._game.players]
                cards = self._render.hand(after.view(self.seat).received)
                self._row("Received", Text.assemble(cards, f" from {giver}"))
            return
        text = self._render.move(move)
        if before.phase in (Phase.FORK, Phase.HOOK) and text.plain == "pass":
            text = Text(f"do not {before.phase}")
        self._tell(self._named(seat, text), self._opening(before))
        if self._game._has_tricks and (trick := finished_trick(before, after)):
            self._tell(self._taking(*trick, "it"))

    def turn(self, view: View, fork_seconds: float) -> None:
        legal = view.legal_moves()
        is_card = view.phase == Phase.PLAY and self._game._has_tricks
        self._show_standing(view)
        self._row("Hand", self._render.hand(view.hand, legal if is_card else None))
        if view.phase == Phase.PASS:
            taker = self.names[(self.seat + view.pass_offset) % self._game.players]
            self._row("Pass", f"any {output.counted(picks_left(view), 'card')} to {taker}")
        elif view.phase in (Phase.FORK, Phase.HOOK) and view.to_beat is not None:
            limit = f" You have {fork_seconds:g} s." if fork_seconds else ""
            question = f"{view.phase.title()} the {self._game.move_name(view.to_beat)}?"
            self._row(
                "Quick!" if limit else "Say",
                Text.assemble((question, "bold reverse"), f" Type {view.phase} or pass.{limit}"),
            )
        else:
            label = "Say" if view.phase == Phase.DOUBLE else "Play"
            is_lead = view.phase == Phase.PLAY and self._opening(view)
            only = Text("  (Enter)" if len(legal) == 1 else "", "dim")
            self._row(
                "Lead" if is_lead else label, Text.assemble(self._render.choices(legal), only)
            )

    def hint(self, advice: Sequence[Valued]) -> None:
        shown = [(self._render.choices(list(each.moves)), each) for each in advice]
        width = max(text.cell_len for text, _ in shown)
        self._row("Hint", shown[0][0])
        for index, (text, each) in enumerate(shown):
            loss = with_error(abs(each.loss), each.error, self._console.options.ascii_only)
            way = "less" if each.loss >= 0 else "more"
            about = f"{loss} {way}" if index else "expected points better than the average seat"
            value = f"{' ' * (width - text.cell_len)} {each.value:+7.2f}   "
            self._row("" if index else "Values", Text.assemble(text, value, (about, "dim")))

    def undone(self, view: View) -> None:
        self.note("Taken back.")
        if self._game._has_tricks and view.trick:
            cards = (self._named(seat, self._render.card(card)) for seat, card in view.trick)
            self._row(f"Trick {sum(view.tricks_won) + 1}", _spaced(cards))

    def timed_out(self) -> None:
        self.note("Time is up.")

    def note(self, message: str) -> None:
        self._row("", Text(message, "dim"))

    def warn(self, message: str) -> None:
        sentence = printable(message)
        if sentence[:1].islower() and sentence.split()[0].isalpha():
            sentence = sentence[0].upper() + sentence[1:]
        self._row("", Text(sentence, "yellow"))

    def prompt(self) -> None:
        self._write(Text(PROMPT, "bold"))

    def echo(self, line: str) -> None:
        if not self._column:
            self.prompt()
        self._console.print(printable(line), soft_wrap=True)
        self._column = 0

    def end_line(self) -> None:
        if self._column:
            self._console.print()
            self._column = 0

    def _end_of_match(self) -> str:
        game, deals = self._game, self._deals
        best = "highest" if game.score_sign > 0 else "lowest"
        after = f"After {output.counted(deals or 1, 'deal')} the {best} total wins."
        target = game.options.get("target")
        if game._target_cuts_play_short:
            side = "team" if game._sides < game.players else "seat"
            race = f"The first {side} to {target:,} wins."
            return race if deals is None else f"{after} Until then, {race.lower()}"
        if target is not None and deals is None:
            return f"When a total reaches {target:,}, the {best} wins."
        return after

    def _show_standing(self, view: View) -> None:
        if not self._game._has_tricks:
            sizes = (f"{self.names[seat]} {view.hand_sizes[seat]}" for seat in self._seats())
            self._row("Cards", Text("   ".join(sizes), "dim"))
            if view.phase == Phase.PLAY and view.to_beat and view.last_player is not None:
                self._row("To beat", self._named(view.last_player, self._render.move(view.to_beat)))
            return
        if self._game._tricks_score and any(view.tricks_won):
            self._show_tricks(view, [0] * self._game.players)
        if any(view.scores()):
            points = (f"{name} {view.scores()[seat]}" for seat, name in self._sides().items())
            self._row("Points", Text("   ".join(points), "dim"))

    def _show_tricks(self, table: State | View, points: Sequence[int]) -> None:
        sides = self._game._sides
        counts = (
            f"{name} {sum(table.tricks_won[seat % sides :: sides])}"
            + (f" ({points[seat]:+})" if points[seat] else "")
            for seat, name in self._sides().items()
        )
        self._row("Tricks", Text("   ".join(counts), "bold" if any(points) else "dim"))

    def _taking(self, seat: int, points: int, cards: str) -> Text:
        news = f"{self._does(seat, 'take')} {cards}" + (f", {points:+}" if points else "")
        return Text(f"({news})", "bold" if points else "dim")

    def _opening(self, table: State | View) -> str:
        """The label of the line that the next move starts, if it starts one."""
        if not self._game._has_tricks:
            return "Round" if table.to_beat is None else ""
        if table.phase == Phase.DOUBLE:
            return "" if table.history() else "Calls"
        return "" if table.trick else f"Trick {sum(table.tricks_won) + 1}"

    def _seats(self) -> list[int]:
        return [(self.seat + step) % self._game.players for step in range(self._game.players)]

    def _sides(self) -> dict[int, str]:
        seats, sides = self._seats(), self._game._sides
        return {
            seats[side]: " & ".join(self.names[seat] for seat in seats[side::sides])
            for side in range(sides)
        }

    def _named(self, seat: int, text: Text) -> Text:
        return Text.assemble(self.names[seat], " ", text)

    def _does(self, seat: int, verb: str) -> str:
        return f"you {verb}" if seat == self.seat else f"{self.names[seat]} {verb}s"

    def _tell(self, item: Text, opening: str = "") -> None:
        """Add to the open line, or start a new one."""
        if opening:
            self._blank()
        elif self._column + 3 + item.cell_len >= self._console.width:
            self.end_line()
        lead = Text("   ") if self._column else Text(opening.ljust(_MARGIN), "bold")
        self._write(Text.assemble(lead, item))

    def _write(self, text: Text) -> None:
        self._console.print(text, end="", soft_wrap=True)
        self._column += text.cell_len

    def _row(self, label: str, content: Text | str) -> None:
        self.end_line()
        text = Text(content) if isinstance(content, str) else content
        width = max(self._console.width - _MARGIN, _MARGIN)
        for index, line in enumerate(text.wrap(self._console, width)):
            line.rstrip()
            margin = Text(("" if index else label).ljust(_MARGIN), "dim")
            self._console.print(Text.assemble(margin, line), soft_wrap=True)

    def _blank(self) -> None:
        self.end_line()
        self._console.print()


def _spaced(items: Iterable[Text]) -> Text:
    return Text("   ").join(items)
