"""An entry: one lesson, as people write and review it."""

import json
import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property

from rematch_git.base.hashes import short_hash
from rematch_git.expectations.forms import Expectation
from rematch_git.sessions.predicate import Trigger

_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?")


@dataclass(frozen=True, slots=True)
class Evidence:
    """Points to the session that a lesson came from. The user's words stay in the journal, out of Git."""

    session: str
    input: int | None = None


@dataclass(frozen=True, slots=True)
class Guard:
    """Regular expressions over a tool call. Every part that is given must hold."""

    action: str = "warn"
    command: str | None = None
    path: str | None = None
    text: str | None = None
    failures: int | None = None  # the same call has just failed this many times in a row


@dataclass(frozen=True)
class Entry:
    id: str
    text: str
    trigger: Trigger = field(default_factory=Trigger)
    redirect_class: str | None = None
    cues: tuple[str, ...] = ()
    branch: str | None = None  # None for a shared entry
    domain: str | None = None
    pinned: bool = False
    builtin: bool = False
    families: tuple[str, ...] = ()
    sibling_of: str | None = None
    replaces: str | None = None
    reason: str | None = None
    evidence: tuple[Evidence, ...] = ()
    source: str | None = None  # who wrote it, when not a person: "model", or what it was imported from
    guard: Guard | None = None
    procedure: str | None = None
    script: str | None = None
    expect: Expectation | None = None
    tasks: tuple[str, ...] = ()  # prompts for a replay; changing them does not change the version
    allow: tuple[str, ...] = ()  # the lint's findings that a person has overruled
    in_place: str | None = None  # the rule file that holds `text`, and from which the host delivers it
    personal: bool = False  # it is kept in this clone, outside Git; its file's place says so, and no key

    @cached_property
    def version(self) -> str:
        """A hash of what the entry says and when it applies.

        Counters in users' repositories are filed under it, so it can never change for an existing entry:
        a new field may take part only when it is set, and stems are hashed as written, not as stemmed.
        """
        guard = self.guard
        parts = {
            "text": one_line(self.text),
            "stems": sorted({one_line(stem).casefold() for stem in self.trigger.stems}),
            "paths": sorted(set(self.trigger.paths)),
            "class": self.redirect_class,
            "cues": sorted({one_line(cue).casefold() for cue in self.cues}),
            "families": sorted(set(self.families)),
            "guard": guard and [guard.action, guard.command, guard.path, guard.text, guard.failures],
            "procedure": one_line(self.procedure or ""),
            "script": (self.script or "").strip(),
            "expect": self.expect and self.expect.fields(),
            "in_place": bool(self.in_place),
            "personal": self.personal,
        }
        return short_hash(json.dumps({name: part for name, part in parts.items() if part}, sort_keys=True), 8)

    @property
    def capped(self) -> bool:
        """Whether the entry counts towards the caps."""
        return not (self.pinned or self.builtin or self.in_place)

    @property
    def predicate(self) -> tuple[object, ...]:
        """Return a value that is equal for two entries if they apply to the same sessions."""
        return self.trigger.key, self.expect and self.expect.replacing(enforce=None)

    @property
    def applies(self) -> str:
        """Say in words which sessions the entry applies to."""
        if not self.expect:
            return str(self.trigger)
        return "whenever the agent could follow or break its expectation" + (
            f"; {self.trigger}" if self.trigger != Trigger() else ""
        )

    @property
    def enforcement(self) -> str | None:
        """Return the strongest action that the entry takes on a tool call: "block", "warn" or None."""
        actions = [self.guard and self.guard.action, self.expect and self.expect.enforce]
        return next((action for action in ("block", "warn") if action in actions), None)

    def in_scope(self, branch: str) -> bool:
        return self.branch in (None, branch)


def one_line(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def id_fault(entry_id: str) -> str | None:
    """Say why the id cannot be a file name on every system, or return None if it can."""
    if not _ID.fullmatch(entry_id):
        return "an id is 1 to 64 lower-case letters, digits, '-' or '_', such as use-pnpm"
    if WINDOWS_DEVICE.fullmatch(entry_id):
        return "Windows reserves this file name; choose another id"
    return None
