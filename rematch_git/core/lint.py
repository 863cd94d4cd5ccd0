"""What an entry must not hold, since it goes into Git and into every teammate's agent."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import astuple, dataclass

from rematch_git.core.delivery import MARKER_START
from rematch_git.core.entry import Entry
from rematch_git.core.secrets import secret_in

LONGEST = {"text": 1_000, "reason": 1_000, "procedure": 20_000, "script": 20_000}
_PERSONAL_PATH = re.compile(r"(?<![\w.*/-])(?:/home/|/Users/|[A-Za-z]:[\\/]+Users[\\/]+)\w[\w.-]*")


@dataclass(frozen=True, slots=True)
class Fault:
    field: str
    message: str  # the cause and the way out


def lint(entry: Entry) -> list[Fault]:
    too_long = [
        Fault(name, f"{name} has {len(text):,} characters and the limit is {LONGEST[name]:,}; shorten it")
        for name, text in _texts(entry)
        if len(text) > LONGEST.get(name, len(text))
    ]
    return too_long or hazards(entry)


def hazards(entry: Entry) -> list[Fault]:
    """The faults that keep even an entry written by hand from being admitted and loaded."""
    return [Fault(name, f"{name} {cause}") for name, text in _texts(entry) for cause in _hazards_in(text)]


def _texts(entry: Entry) -> Iterator[tuple[str, str]]:
    yield "text", entry.text
    yield "trigger", "\n".join([*entry.trigger.stems, *entry.trigger.paths])
    yield "class", entry.redirect_class or ""
    yield "cues", "\n".join(entry.cues)
    yield "reason", entry.reason or ""
    yield "source", entry.source or ""
    yield "guard", "\n".join(str(part) for part in astuple(entry.guard) if part) if entry.guard else ""
    yield "procedure", entry.procedure or ""
    yield "script", entry.script or ""


def _hazards_in(text: str) -> Iterator[str]:
    if not text:
        return
    if kind := secret_in(text):
        yield f"holds what looks like a secret ({kind}); name the variable that holds it instead"
    if _PERSONAL_PATH.search(text):
        yield "holds a path in someone's home folder; write it relative to the repository, or with ~"
    if (hidden := _invisible_in(text)) is not None:
        yield f"holds the invisible character U+{ord(hidden):04X}, which a reviewer cannot see; remove it"
    if MARKER_START in text:
        yield f"holds `{MARKER_START}`, which rematch uses for its own markers; reword it"


def _invisible_in(text: str) -> str | None:
    if text.isascii():
        return next((c for c in text if not c.isprintable() and c not in "\t\n\r"), None)
    import regex

    # Joiners belong in emoji and in scripts such as Persian, and a variation selector after an emoji.
    allowed = (
        r"(?<=[^\x00-\x7f\p{DI}]\ufe0f?)[\u200c\u200d](?=[^\x00-\x7f\p{DI}])|(?<=\p{Emoji})[\ufe0e\ufe0f]"
    )
    rest = regex.sub(allowed, "", unicodedata.normalize("NFC", text))
    found = regex.search(r"(?![\t\n\r])[\p{DI}\p{Cc}\p{Cf}\p{Co}\p{Cs}]", rest)
    return found[0] if found else None
