"""Times life-ls by engine, instruction set, threads, size and kind of rule. Linux only.

Usage: engines.py LIFE_LS WORK_DIR
Each figure is the best of several whole processes.
"""

import math
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

from workloads import WORKLOADS, soup

ROUNDS, SECONDS_EACH = 30, 10.0
# An engine that does not suit a workload could take years.
PATIENCE_SECONDS = 8.0


def peak_mb(command: list[str]) -> float:
    """GNU time is small enough not to count: a child of Python starts out as large as Python."""
    done = subprocess.run(["time", "-f", "%M", *command], capture_output=True, text=True, check=True)
    return int(done.stderr.split()[-1]) / 1000


def once_ms(command: list[str]) -> float:
    """Infinite for a run that fails or takes too long."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        # Waiting with a time-out would poll, which blurs short times.
        timer = threading.Timer(PATIENCE_SECONDS, run.kill)
        timer.start()
        status, elapsed = run.wait(), time.perf_counter() - start
        timer.cancel()
    return elapsed * 1000 if status == 0 else math.inf


def best_ms(*commands: list[str]) -> list[float]:
    """Runs the commands in turn, so that a slow spell of the machine falls on all alike."""
    best = [once_ms(command) for command in commands]
    began = time.perf_counter()
    for _ in range(ROUNDS):
        best = [min(ms, once_ms(command)) if ms < math.inf else ms for ms, command in zip(best, commands, strict=True)]
        if time.perf_counter() - began > SECONDS_EACH:
            break
    return best


def interruption_ms(command: list[str]) -> float:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
        time.sleep(0.7)
        start = time.perf_counter()
        run.send_signal(signal.SIGINT)
        if run.wait() != 130:
            sys.exit(f"{command} was not interrupted")
        return (time.perf_counter() - start) * 1000


def main(life_ls: str, work: Path) -> None:
    def run(path: Path, generations: int, *flags: str, threads: int = 1) -> list[str]:
        return [life_ls, "run", str(path), "-g", str(generations), "--json", "--threads", str(threads), *flags]

    def square(side: int) -> Path:
        path = work / f"soup-{side}.rle"
        if not path.exists():
            path.write_text(soup(side, side, "B3/S23", 1))
        return path

    print("workload, then ms with auto, tiles, hashlife, auto with AVX2; auto over the better engine; MB")
    for load in WORKLOADS:
        command = run(load.write(work), load.generations)
        engines = ([*command, "--engine", name] for name in ("auto", "tiles", "hashlife"))
        times = best_ms(*engines, ["env", "LIFE_LS_KERNEL=avx2", *command])
        shown = " ".join(f"{ms:8.1f}" for ms in times)
        print(f"{load.file:18} {shown} {times[0] / min(times[1:3]):6.2f} {peak_mb(command):6.0f}", flush=True)

    one, two = best_ms(run(square(4096), 1000), run(square(4096), 1000, threads=2))
    print(f"soup-4096: {one:.0f} ms on one thread, {two:.0f} ms on two ({one / two:.2f}x)")
    small, large = run(square(2048), 1000), run(square(6476), 1000)
    (short, long), memory = best_ms(small, large), peak_mb(large) / peak_mb(small)
    print(f"ten times the area of soup-2048: {long / short:.1f}x the time, {memory:.1f}x the memory")
    print(f"reading soup-2048: {best_ms(run(square(2048), 0))[0]:.1f} ms")
    for name, rule in (("Hensel", "B3/S2-i34q"), ("hexagonal", "B2/S34H"), ("von Neumann", "B2/S013V")):
        path = work / f"{name}-1024.rle"
        path.write_text(soup(1024, 1024, rule, 1))
        ours, golly = best_ms(run(path, 1000), ["bgolly", "-q", "-q", "-i", "1000", "-m", "1000", str(path)])
        print(f"a 1024 soup in the {name} rule {rule}: {ours:.0f} ms, bgolly {golly:.0f} ms ({golly / ours:.2f}x)")
    for name in ("tiles", "hashlife"):
        print(f"Ctrl-C on soup-4096, {name}: {interruption_ms(run(square(4096), 10**9, '--engine', name)):.0f} ms")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
