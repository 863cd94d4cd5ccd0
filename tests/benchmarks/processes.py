"""What one command costs, together with the processes that it starts."""

import os
import subprocess
import sys
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float  # of processor time
    megabytes: float  # the peak of the largest process

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def rematch(top, *arguments, python=sys.executable):
    # With -P, the folder that the benchmark runs in cannot stand in for that Python's own rematch.
    return [python, "-P", "-m", "rematch_git", "-C", top, *arguments]


def cost_of(command, **variables):
    process = subprocess.Popen(command, env=os.environ | variables, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(process.pid, 0)
    assert not status, command
    return Cost(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)
