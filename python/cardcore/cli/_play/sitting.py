"""The course of a match between one person and the bots."""

import time
from dataclasses import dataclass, field

from cardcore._arena.turns import Player, take_turn
from cardcore._games.match import Match
from cardcore._state import State
from cardcore.bots import HeuristicBot
from cardcore.cli._play.answers import Command, command_in, moves_in
from cardcore.cli._play.keyboard import Keyboard
from cardcore.cli._play.screen import Screen
from cardcore.phase import Phase

_QUESTIONS = (Phase.FORK, Phase.HOOK)
# Someone who has just missed the limit is still typing for about this long.
_LATE_SECONDS = 1.0


@dataclass
class Sitting:
    """`play` ends with the match, or with `EOFError` when the person leaves."""

    match: Match
    bots: list[Player]  # by seat
    bot_name: str
    adviser: Player
    screen: Screen
    keyboard: Keyboard
    pause: float
    fork_seconds: float
    _finished: list[State] = field(default_factory=list)
    # How many moves the deal had before each of the person's answers.
    _marks: list[int] = field(default_factory=list)

    @property
    def deals(self) -> list[State]:
        """Every deal so far, the one in play too."""
        state = self.match.state
        return [*self._finished[: state.number], state]

    def play(self) -> None:
        while True:
            self.screen.new_deal(self.match.state.view(self.screen.seat))
            self._play_deal(self.match.state)
            if self.match.is_over:
                self.screen.winners(self.match.winners)
                return
            self._finished.append(self.match.state)
            self._marks.clear()
            self.match.next_deal()

    def _play_deal(self, state: State) -> None:
        while (seat := state.player) is not None:
            if seat == self.screen.seat:
                self._ask(state)
            else:
                self._move_bot(state, seat)
            if state.is_over:
                self.screen.end_of_deal(state)
                self.screen.sheet(self.deals)
                if self.keyboard.is_terminal and not self.match.is_over:
                    self._wait_for_next_deal(state)

    def _move_bot(self, state: State, seat: int) -> None:
        before = state.clone()
        start = time.monotonic()
        # Time spent thinking about a fork would tell the table that there was one to think about.
        bot = HeuristicBot(0) if state.phase in _QUESTIONS else self.bots[seat]
        take_turn(state, seat, bot, self.bot_name, seat)
        is_refusal = before.phase in _QUESTIONS and _last_name(state) == "pass"
        if before.phase != Phase.PASS and not is_refusal:
            time.sleep(max(0, start + self.pause - time.monotonic()))
        if not is_refusal:
            self.screen.move(before, state)

    def _ask(self, state: State) -> None:
        """Return after one answer: a move, some picks, or an undo."""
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
        self.screen.prompt()
        line = self.keyboard.read_line(deadline)
        if line is not None:
            self.screen.answered(line, is_echoed=self.keyboard.is_terminal)
        return line

    def _make(self, moves: list[int], state: State) -> None:
        self._marks.append(len(state.history()))
        for move in moves:
            before = state.clone()
            state.play(move)
            self.screen.move(before, state)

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
                self.screen.hint(self._advice(state.clone()))
            case Command.UNDO if not self._marks:
                self.screen.warn("You have made no move in this deal.")
            case Command.UNDO:
                for _ in range(len(state.history()) - self._marks.pop()):
                    state.undo()
                self.screen.undone(state.view(self.screen.seat))
                return True
        return False

    def _advice(self, state: State) -> list[int]:
        """The next move, or all the picks that are left."""
        seat = self.screen.seat
        moves: list[int] = []
        while not moves or (state.phase == Phase.PASS and state.player == seat):
            state.play(self.adviser(state.view(seat)))
            moves.append(state.history()[-1][1])
        return moves


def _last_name(state: State) -> str:
    return state.game.move_name(state.history()[-1][1])
