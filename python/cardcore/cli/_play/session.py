"""The course of a match between one person and the bots."""

import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from cardcore._arena.turns import Player, take_turn
from cardcore._bindings.state import State
from cardcore._games.match import Match
from cardcore._review import steps_of
from cardcore._review.action_values import advise
from cardcore._review.deals import ReviewedDeal, Summary
from cardcore.bots._bot import Bot
from cardcore.bots._flat import FlatBot
from cardcore.bots._search import SearchBot
from cardcore.cli import _signals as signals
from cardcore.cli._play.answers import Command, command_in, completions, moves_in
from cardcore.cli._play.keyboard import Keyboard
from cardcore.cli._play.screen import Screen
from cardcore.cli._play.settings import RIVAL
from cardcore.cli._review import WORST, judged_deals, show_losses
from cardcore.phase import Phase

_HINTS = 5
_QUESTIONS = (Phase.FORK, Phase.HOOK)
# Someone who has just missed the limit is still typing for about this long.
_LATE_SECONDS = 1.0
# Long enough for the expert to answer a question.
_REST_SECONDS = 0.25
# Piped input may stay open with nothing more to say.
_PIPE_SECONDS = 1.0


@dataclass
class Session:
    """`play` ends with the match, or with `EOFError` when the person leaves."""

    match: Match
    bots: list[Player]  # by seat
    bot_name: str
    quick_bot: Player  # answers forks and hooks for a rival that may be slow
    adviser: FlatBot
    screen: Screen
    keyboard: Keyboard
    pause: float
    fork_seconds: float
    finished: list[State] = field(default_factory=list)
    after_deal: Callable[[Sequence[State]], None] = lambda deals: None
    _last_move_at: float = 0.0
    # How many moves the deal had before each of the person's answers.
    _marks: list[int] = field(default_factory=list)

    @property
    def deals(self) -> list[State]:
        """Every deal so far, the one in play too."""
        state = self.match.state
        return [*self.finished[: state.number], state]

    def play(self) -> None:
        if self.match.state.is_over:
            self._start_next_deal()
        if self.finished:
            self.screen.sheet(self.deals)
        while True:
            self.screen.new_deal(self.match.state.view(self.screen.seat))
            self._retell(self.match.state)
            self._play_deal(self.match.state)
            if self.match.is_over:
                self.screen.winners(self.match.winners)
                return
            self._start_next_deal()

    def offer_review(self) -> None:
        self.screen.offer_review()
        deadline = None if self.keyboard.is_terminal else time.monotonic() + _PIPE_SECONDS
        answer = None
        with suppress(EOFError):
            answer = self._read(deadline)
        self.screen.end_line()
        if answer and answer.lower() in ("y", "yes", "review"):
            deals = (ReviewedDeal(deal.number + 1, deal) for deal in self.deals)
            summary = Summary(WORST)
            with signals.held():
                for deal in judged_deals(deals, self.screen.seat, self.adviser):
                    summary.add(deal)
                show_losses(summary, self.screen.names)
            signals.check()

    def _start_next_deal(self) -> None:
        self.finished.append(self.match.state)
        self._marks.clear()
        self.match.next_deal()

    def _retell(self, state: State) -> None:
        """Show the moves that a resumed deal already has, and let `undo` reach them."""
        for index, (before, seat, move) in enumerate(steps_of(state)):
            is_own = seat == self.screen.seat
            if is_own and not (before.phase == Phase.PASS and before.picked(seat)):
                self._marks.append(index)
            if is_own or not _is_refusal(before, move):
                after = before.clone()
                after.play(move)
                self._show(before, after)
        self._last_move_at = time.monotonic()

    def _play_deal(self, state: State) -> None:
        while (seat := state.player) is not None:
            if seat == self.screen.seat:
                self._ask(state)
            else:
                self._move_bot(state, seat)
            if state.is_over:
                self.after_deal(self.deals)
                self.screen.end_of_deal(state)
                self.screen.sheet(self.deals)
                if self.keyboard.is_terminal and not self.match.is_over:
                    self._wait_for_next_deal(state)

    def _move_bot(self, state: State, seat: int) -> None:
        before = state.clone()
        bot, name = self.bots[seat], self.bot_name
        if state.phase not in _QUESTIONS:
            self._rest(state)
        elif isinstance(bot, SearchBot) or not isinstance(bot, Bot):  # it might outlast the rest
            bot, name = self.quick_bot, RIVAL
        take_turn(state, seat, bot, name, seat)
        if not _is_refusal(before, state.history()[-1][1]):
            if before.phase != Phase.PASS:
                self._wait(self.pause)
            self._show(before, state)

    def _rest(self, state: State) -> None:
        """Wait alike whether or not a bot has just thought about a fork, and declined."""
        if state.game.options.get("forks") and state.to_beat is not None:
            self._wait(min(self.pause, _REST_SECONDS))

    def _wait(self, seconds: float) -> None:
        time.sleep(max(0, self._last_move_at + seconds - time.monotonic()))

    def _show(self, before: State, after: State) -> None:
        self.screen.move(before, after)
        self._last_move_at = time.monotonic()

    def _ask(self, state: State) -> None:
        """Return after one answer: a move, some picks, or an undo."""
        self._rest(state)
        is_timed = state.phase in _QUESTIONS and self.fork_seconds > 0
        if is_timed and self.keyboard.is_terminal:
            self.keyboard.discard()  # what was typed ahead was meant for another question
        self.screen.turn(state.view(self.screen.seat), self.fork_seconds)
        deadline = time.monotonic() + self.fork_seconds if is_timed else None
        while (line := self._read(deadline)) is not None:
            if (command := command_in(line)) is not None:
                if self._obey(command, state):
                    return
                continue
            try:
                moves = moves_in(line, state)
            except ValueError as error:
                self.screen.warn(str(error))
            else:
                self._make(moves, state)
                return
        self._drop_late_answer()
        self._make([state.game.parse_move("pass")], state)

    def _drop_late_answer(self) -> None:
        self.screen.timed_out()
        time.sleep(min(_LATE_SECONDS, self.fork_seconds))
        if self.keyboard.discard():
            self.screen.warn("That came too late. Press Enter to go on.")
            self._read()

    def _wait_for_next_deal(self, state: State) -> None:
        self.screen.note("Press Enter for the next deal.")
        while line := self._read():
            if (command := command_in(line)) is None:
                self.screen.warn("The deal is over. Press Enter for the next.")
            elif self._obey(command, state):
                return

    def _read(self, deadline: float | None = None) -> str | None:
        self.screen.end_line()
        if not self.keyboard.is_terminal:
            self.screen.prompt()
        view = self.match.state.view(self.screen.seat)
        line = self.keyboard.read_line(deadline, completions(view))
        # Show what the line editor has not, so that the account reads the same in a file.
        if line is not None and not (self.keyboard.is_terminal and sys.stdout.isatty()):
            self.screen.echo(line)
        return line

    def _make(self, moves: list[int], state: State) -> None:
        self._marks.append(len(state.history()))
        for move in moves:
            before = state.clone()
            state.play(move)
            self._show(before, state)

    def _obey(self, command: Command, state: State) -> bool:
        """Return whether the deal has changed."""
        match command:
            case Command.QUIT:
                raise EOFError
            case Command.HELP:
                self.screen.help()
            case Command.RULES:
                self.screen.rules()
            case Command.SCORE:
                self.screen.sheet(self.deals)
            case Command.HINT if state.is_over:
                self.screen.warn("The deal is over.")
            case Command.HINT:
                self.screen.hint(advise(self.adviser, state.view(self.screen.seat), _HINTS))
            case Command.UNDO if not self._marks:
                self.screen.warn("You have made no move in this deal.")
            case Command.UNDO:
                for _ in range(len(state.history()) - self._marks.pop()):
                    state.undo()
                self.screen.undone(state.view(self.screen.seat))
                return True
        return False


def _is_refusal(before: State, move: int) -> bool:
    return before.phase in _QUESTIONS and before.game.move_name(move) == "pass"
