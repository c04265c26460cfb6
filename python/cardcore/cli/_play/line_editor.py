"""Reads lines at a terminal with prompt_toolkit, which gives editing, history and completion."""

import asyncio
import math
import os
import signal
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

from prompt_toolkit import PromptSession
from prompt_toolkit.application import create_app_session
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.input import create_input
from prompt_toolkit.input.typeahead import get_typeahead, store_typeahead
from prompt_toolkit.key_binding import KeyBindings, KeyPress, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.output import DummyOutput, Output, create_output
from prompt_toolkit.output.plain_text import PlainTextOutput
from prompt_toolkit.output.vt100 import Vt100_Output
from prompt_toolkit.shortcuts import CompleteStyle
from prompt_toolkit.utils import is_dumb_terminal

from cardcore.cli import _signals as signals

_POLL_SECONDS = 0.05


class LineEditor:
    is_terminal = True

    def __init__(self, prompt: str) -> None:
        self._input, self._output = create_input(), _terminal_output()
        self._is_unfinished = False
        # An output that is passed as an argument would turn off the simple prompt of TERM=dumb.
        with create_app_session(self._input, self._output):
            self._session: PromptSession[str] = PromptSession(
                [("bold", prompt)],
                complete_style=CompleteStyle.READLINE_LIKE,
                key_bindings=_key_bindings(),
                enable_suspend=True,
                erase_when_done=not sys.stdout.isatty(),  # the screen then echoes the line
            )

    def read_line(self, deadline: float | None, completions: Sequence[str]) -> str | None:
        self._session.completer = WordCompleter(list(completions), ignore_case=True, WORD=True)
        if not sys.stdout.isatty():
            time.sleep(_POLL_SECONDS)  # lets `tee` show the question before the prompt
        self._output.write("\r")  # over the terminal's own echo of an unfinished line
        # Ctrl-D that was typed ahead is an end of file, which the switch to raw mode would lose.
        store_typeahead(self._input, self._waiting_keys())
        if self._input.closed:
            store_typeahead(self._input, [KeyPress(Keys.ControlD)])
        try:
            # A KeyboardInterrupt inside the event loop could leave the terminal in raw mode.
            with signals.held(), self._input.raw_mode():
                line = asyncio.run(self._edit(math.inf if deadline is None else deadline))
        finally:
            signals.check()
        self._is_unfinished = line is None and bool(self._session.default_buffer.text)
        return None if line is None else line.strip()

    def discard(self) -> bool:
        with self._input.raw_mode():
            keys = get_typeahead(self._input) + self._waiting_keys()
        was_unfinished, self._is_unfinished = self._is_unfinished, False
        return keys[-1].key not in (Keys.ControlM, Keys.ControlJ) if keys else was_unfinished

    async def _edit(self, deadline: float) -> str | None:
        prompt = asyncio.create_task(
            self._session.prompt_async(handle_sigint=False, set_exception_handler=False)
        )
        while not (prompt.done() or signals.has_come() or time.monotonic() >= deadline):
            await asyncio.wait([prompt], timeout=_POLL_SECONDS)
        prompt.cancel()
        with suppress(asyncio.CancelledError):
            return await prompt
        return None

    def _waiting_keys(self) -> list[KeyPress]:
        keys = []
        while more := self._input.read_keys():
            keys += more
        return keys


def _terminal_output() -> Output:
    """The terminal that is typed at, even if standard output goes elsewhere, as into `tee`."""
    if sys.platform == "win32":
        return create_output() if sys.stdout.isatty() else DummyOutput()
    descriptor = (sys.stdout if sys.stdout.isatty() else sys.stdin).fileno()
    terminal = os.fdopen(descriptor, "w", encoding=sys.stdout.encoding, closefd=False)
    made = PlainTextOutput(terminal) if is_dumb_terminal() else create_output(terminal)
    if isinstance(made, Vt100_Output):
        made.enable_cpr = False  # only menus need the cursor's row, and not every terminal answers
    return made


def _key_bindings() -> KeyBindings:
    bindings = KeyBindings()

    @bindings.add("c-c")
    def interrupt(_: KeyPressEvent) -> None:
        """Raw mode makes Ctrl-C a key, but it must count as the first signal."""
        signal.raise_signal(signal.SIGINT)

    @bindings.add("c-z", filter=sys.platform == "win32")
    def end_input(event: KeyPressEvent) -> None:
        event.app.exit(exception=EOFError)

    @bindings.add(Keys.BracketedPaste)
    def paste(event: KeyPressEvent) -> None:
        """Each pasted line is an answer of its own."""
        text = event.data.replace("\r\n", "\n")
        keys = [KeyPress(Keys.ControlM if char in "\r\n" else char) for char in text]
        event.app.key_processor.feed_multiple(keys, first=True)

    return bindings
