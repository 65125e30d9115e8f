"""Times the frames of `life-ls workbench` on a million live cells, in a pseudo-terminal.

Usage: terminal.py LIFE_LS

A frame lasts from the key that is sent to the last byte of the picture that answers it. What a
terminal then spends on painting is not counted. Unix only.
"""

import fcntl
import os
import pty
import random
import re
import statistics
import struct
import sys
import tempfile
import termios
import time
from pathlib import Path

COLUMNS, ROWS = 200, 60
SIDE = 1420
FRAMES = 400
END_OF_FRAME = b"\x1b[?2026l"

# Each case is a name, the keys that set it up, and the keys that then take turns.
CASES = [
    ("scroll at scale 1", "1s", ["L", "J", "H", "K"]),
    ("scroll at scale 4", "4s", ["L", "J", "H", "K"]),
    ("scroll at scale 25, all in view", "25s", ["L", "H"]),
    ("change scale, 1 to 1000", "2s", [f"{n}s" for n in (1, 2, 3, 7, 25, 100, 1000)]),
]


def soup() -> str:
    """A Plaintext square in which half the cells are alive."""
    rng = random.Random(1985)
    return "".join("".join(rng.choices(".O", k=SIDE)) + "\n" for _ in range(SIDE))


class Screen:
    """The workbench, at the other end of a pseudo-terminal."""

    def __init__(self, program: str, pattern: Path) -> None:
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
            os.execv(program, [program, "workbench", str(pattern)])
        self.unread = b""

    def frame(self, keys: str = "") -> bytes:
        """Sends keys, and returns the next frame."""
        os.write(self.terminal, keys.encode())
        while END_OF_FRAME not in self.unread:
            self.unread += os.read(self.terminal, 1 << 16)
        frame, self.unread = self.unread.split(END_OF_FRAME, 1)
        return frame

    def milliseconds(self, keys: str) -> float:
        """How long the next frame takes, which must change the picture."""
        started = time.perf_counter()
        frame = self.frame(keys)
        while not re.search(rb"\x1b\[\d+;1H\x1b\[2K[^\x1b]*\x1b\[38", frame):
            frame = self.frame()
        return (time.perf_counter() - started) * 1000

    def close(self) -> None:
        """Hangs up, and waits for the workbench to end."""
        os.close(self.terminal)
        os.waitpid(self.pid, 0)


def report(name: str, times: list[float]) -> None:
    """Prints a row of the table."""
    slow = statistics.quantiles(times, n=100)[98]
    rate = 1000 / statistics.mean(times)
    print(f"| {name} | {statistics.median(times):.1f} | {slow:.1f} | {rate:.0f} |")


def main(program: str) -> None:
    """Prints the table."""
    cells = soup()
    print(f"{cells.count('O')} cells, {COLUMNS} x {ROWS} characters\n")
    print("| keys | median, ms | 99th percentile, ms | frames a second |")
    print("| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        pattern = Path(folder, "soup.cells")
        pattern.write_text(cells)
        screen = Screen(program, pattern)
        screen.frame()
        for name, setup, keys in CASES:
            screen.milliseconds(setup)
            times = [screen.milliseconds(keys[n % len(keys)]) for n in range(FRAMES)]
            report(name, times)
        screen.milliseconds("4sG")
        report("run with `G` at scale 4", [screen.milliseconds("") for _ in range(FRAMES)])
        screen.close()


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
