"""A program in a tmux of its own, to type at and to look at."""

import os
import re
import signal
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

T = TypeVar("T")
PATIENCE_SECONDS = 30


class Terminal:
    def __init__(self, home: Path, environment: dict[str, str], command: list[str]) -> None:
        self._home = home
        self._environment = environment
        size = ["-x", "160", "-y", "40"]
        self._pid = int(self._tmux("new-session", "-d", "-P", "-F", "#{pane_pid}", *size, *command))

    def _tmux(self, *arguments: str) -> str:
        command = ["tmux", "-u", "-f", os.devnull, "-S", str(self._home / f"tmux-{id(self)}"), *arguments]
        return subprocess.check_output(command, cwd=self._home, env=self._environment, encoding="utf-8")

    def kill(self) -> None:
        """Ends the program with no chance to tidy up. tmux leaves with it."""
        if self._pid:
            # Neovim's editor is a child of the process that draws it.
            children = subprocess.run(["pgrep", "-P", str(self._pid), "nvim"], capture_output=True, check=False)
            for pid in [*map(int, children.stdout.split()), self._pid]:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            self._pid = 0

    def type(self, *keys: str) -> None:
        """Types text, or keys by their names in tmux."""
        self._tmux("send-keys", "--", *keys)

    def screen(self) -> str:
        return self._tmux("capture-pane", "-p")

    def wait(self, what: str, condition: Callable[[], T | None]) -> T:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (found := condition()):
            if time.monotonic() > deadline:
                screen = self.screen() if self._pid else ""
                raise AssertionError(f"waited in vain for {what}, with this on the screen:\n{screen}")
            time.sleep(0.03)
        return found

    def see(self, pattern: str) -> re.Match[str]:
        return self.wait(repr(pattern), lambda: re.search(pattern, self.screen(), re.MULTILINE))

    def see_no(self, pattern: str) -> None:
        self.wait(f"the end of {pattern!r}", lambda: not re.search(pattern, self.screen(), re.MULTILINE))
