"""The first day on a real project: init, history and audit; a second audit; and ten times the sessions."""

import os
import subprocess
import sys
import tempfile
import time
import uuid

from tests.benchmarks.real_projects import unpacked


def run(top, home, *arguments):
    """Seconds on the clock, seconds of processor time, and the peak of one process in MB."""
    start = time.monotonic()
    command = [sys.executable, "-m", "rematch_git", "-C", top, *arguments]
    process = subprocess.Popen(command, env=os.environ | {"HOME": str(home)}, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert not status
    return time.monotonic() - start, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024


def first_day(copies):
    with tempfile.TemporaryDirectory() as folder:
        top, home = unpacked("cli", folder)
        for file in list(home.glob(".claude/projects/*/*.jsonl")):
            for name in (str(uuid.uuid4()) for _ in range(copies - 1)):
                file.with_stem(name).write_bytes(file.read_bytes().replace(file.stem.encode(), name.encode()))
        steps = {
            "init and history": run(top, home, "init", "--no-hooks", "--history"),
            "audit": run(top, home, "audit"),
            "second audit": run(top, home, "audit"),
        }
    for name, (wall, processor, peak) in steps.items():
        print(f"{copies:>2} x  {name:<17}{wall:6.2f} s, {processor:6.2f} s of processor time, {peak:4.0f} MB")
    return [processor for _, processor, _ in steps.values()]


def main():
    once, tenfold = first_day(1), first_day(10)
    print(f"A second audit takes {once[2] / once[1]:.2f} of the first's processor time.")
    print(f"Ten times the sessions take {sum(tenfold[:2]) / sum(once[:2]):.1f} times as long.")


if __name__ == "__main__":
    main()
