"""Finds what an entry must not contain, such as secrets, since it goes into Git and to every teammate's
agent.
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace

from rematch_git.base.home_paths import has_home_path
from rematch_git.base.regex_files import patterns_in
from rematch_git.base.secrets import secret_in
from rematch_git.entries.entry import Entry, one_line
from rematch_git.sessions.delivery import MARKER_START

MODEL_SOURCE = "model"
LONGEST = {"text": 1_000, "reason": 1_000, "procedure": 20_000, "script": 20_000}
SECRET, HOME_PATH = OVERRULABLE = ("secret", "home-path")  # guesses, which a person may overrule
_KEYS = {"redirect_class": "class", "branch": "scope"}  # where a file's key is not the field's name


@dataclass(frozen=True, slots=True)
class Fault:
    field: str
    cause: str
    remedy: str
    allowed_by: str | None = None  # the word in `allow` that overrules it
    is_guess: bool = False  # if so, a later release may flag an entry that an earlier one admitted

    @property
    def message(self) -> str:
        return f"{self.cause}; {self.remedy}"


def lint(entry: Entry) -> list[Fault]:
    too_long = [
        Fault(name, f"{name} has {len(text):,} characters and the limit is {LONGEST[name]:,}", "shorten it")
        for name, text in _texts(entry)
        if len(text) > LONGEST.get(name, len(text)) and not (entry.in_place and name == "text")
    ]
    # The text of a tracked rule is the team's own, even if a model wrote its expectation.
    texts_by_model = replace(entry, text="") if entry.in_place else entry
    return too_long or hazards(entry) + (
        unsafe_advice(texts_by_model) if entry.source == MODEL_SOURCE else []
    )


def unsafe_advice(entry: Entry) -> list[Fault]:
    """Find dangerous advice in an entry that no teammate wrote.

    Guards are skipped, as they name what they forbid.
    """
    texts = {"text": entry.text, "procedure": entry.procedure or "", "script": entry.script or ""}
    plain = {name: unicodedata.normalize("NFKC", text).replace("\u2019", "'") for name, text in texts.items()}
    return [
        Fault(name, *f"{name} {heading}".partition("; ")[::2])
        for name, text in plain.items()
        for heading, patterns in patterns_in(__package__, "unsafe_advice.txt", re.IGNORECASE).items()
        # The agent is given the text on one line, and a shell joins lines that end in a backslash.
        if any(
            pattern.search(one_line(text) if name == "text" else text.replace("\\\n", " "))
            for pattern in patterns
        )
    ]


def hazards(entry: Entry) -> list[Fault]:
    """Return the faults that stop an entry from being admitted or loaded, even if a person wrote it."""
    return [fault for fault in _all_hazards(entry) if fault.allowed_by not in entry.allow]


def overruled(entry: Entry) -> list[Fault]:
    return [fault for fault in _all_hazards(entry) if fault.allowed_by in entry.allow] if entry.allow else []


def _all_hazards(entry: Entry) -> Iterator[Fault]:
    for fault in (fault for name, text in _texts(entry) if text for fault in _hazards_in(name, text)):
        if (word := fault.allowed_by) and entry.source != MODEL_SOURCE:
            way_out = f"if that is wrong, overrule it with --allow {word}, or `allow: [{word}]` in the file"
            yield replace(fault, remedy=f"{fault.remedy} ({way_out})")
        else:
            yield replace(fault, allowed_by=None)


def _texts(entry: Entry) -> Iterator[tuple[str, str]]:
    """Yield the name and text of every field, so that a field which is added later is linted too."""
    for field in fields(entry):
        yield _KEYS.get(field.name, field.name), "\n".join(_strings(getattr(entry, field.name)))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple | list | frozenset):
        yield from (text for part in value for text in _strings(part))
    elif isinstance(value, Mapping):
        yield from _strings(list(value.values()))
    elif is_dataclass(value):
        yield from _strings([getattr(value, field.name) for field in fields(value)])


def _hazards_in(name: str, text: str) -> Iterator[Fault]:
    if kind := secret_in(text):
        cause = f"{name} holds what looks like a secret ({kind})"
        yield Fault(name, cause, "name the variable that holds it instead", SECRET, is_guess=True)
    if has_home_path(text):
        cause = f"{name} holds a path in someone's home folder"
        yield Fault(name, cause, "write it relative to the repository, or with ~", HOME_PATH, is_guess=True)
    if (hidden := _invisible_in(text)) is not None:
        cause = f"{name} holds the invisible character U+{ord(hidden):04X}, which a reviewer cannot see"
        yield Fault(name, cause, "remove it")
    if MARKER_START in text:
        yield Fault(
            name, f"{name} holds `{MARKER_START}`, which rematch uses for its own markers", "reword it"
        )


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
