"""What an entry must not hold, since it goes into Git and into every teammate's agent."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import astuple, dataclass
from functools import cache
from importlib import resources

from rematch_git.core.delivery import MARKER_START
from rematch_git.core.entry import Entry, one_line
from rematch_git.core.secrets import secret_in

MODEL_SOURCE = "model"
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
    return too_long or hazards(entry) + (unsafe_advice(entry) if entry.source == MODEL_SOURCE else [])


def unsafe_advice(entry: Entry) -> list[Fault]:
    """More faults, for text that no teammate wrote. A guard is left out: it names what it forbids."""
    texts = {"text": entry.text, "procedure": entry.procedure or "", "script": entry.script or ""}
    plain = {name: unicodedata.normalize("NFKC", text).replace("\u2019", "'") for name, text in texts.items()}
    return [
        Fault(name, f"{name} {cause}")
        for name, text in plain.items()
        for cause, patterns in _unsafe_patterns().items()
        # The agent is given the text on one line, and a shell joins lines that end in a backslash.
        if any(
            pattern.search(one_line(text) if name == "text" else text.replace("\\\n", " "))
            for pattern in patterns
        )
    ]


@cache
def _unsafe_patterns() -> dict[str, list[re.Pattern[str]]]:
    by_cause: dict[str, list[re.Pattern[str]]] = {}
    listing = resources.files(__package__).joinpath("unsafe_advice.txt").read_text(encoding="utf-8")
    for section in listing.strip().split("\n\n")[1:]:
        heading, *lines = section.splitlines()
        by_cause[heading.strip("[]")] = [re.compile(line, re.IGNORECASE) for line in lines]
    return by_cause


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
