"""A rule file whose instructions never reach a host's agent: why, and the fix."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class NeverLoaded:
    host: str
    source: str
    line: int  # of the first instruction that does not arrive
    instructions: int  # how many arrive through no file
    reason: str  # one of those in `files/loading.py`
    cause: str
    fix: str
    command: str  # makes the fix; empty if no one command does
    sessions: int  # of this host, in which the file existed and applied
    opened_in: int  # those of them in which the agent opened it by itself
    mentioned_in: str = ""  # a loaded file that names it
    folder: str = ""  # for a nested file, the folder to which it applies
    tokens: int = 0  # what the fix adds to a session that then loads the file
