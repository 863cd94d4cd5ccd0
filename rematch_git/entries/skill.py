"""Writes an entry's procedure and script as a skill in the Agent Skills format."""

import json
import re

from rematch_git.base.hashes import short_hash
from rematch_git.entries.entry import Entry, one_line

PREFIX = "rematch-"
_LONGEST_NAME = 64
_LONGEST_DESCRIPTION = 1_024
_SUFFIXES = {"python": ".py", "node": ".js", "ruby": ".rb", "perl": ".pl", "pwsh": ".ps1", "sh": ".sh"}


def has_skill(entry: Entry) -> bool:
    return bool(entry.procedure or entry.script)


def skill_name(entry_id: str) -> str:
    """Return the name of the skill and its folder. An id that the format does not allow gets a hash added."""
    name = PREFIX + entry_id
    plain = re.sub(r"[_-]+", "-", name).strip("-")
    if plain == name and len(name) <= _LONGEST_NAME:
        return name
    return f"{plain[: _LONGEST_NAME - 7].rstrip('-')}-{short_hash(entry_id, 6)}"


def skill_text(entry: Entry) -> str:
    """Return the text of the entry's SKILL.md."""
    # A JSON string is a YAML string, whatever it holds.
    description = json.dumps(one_line(entry.text)[:_LONGEST_DESCRIPTION], ensure_ascii=False)
    description = description.replace("---", r"-\u002d-")  # Claude Code ends the front matter at any ---
    parts = [f"---\nname: {skill_name(entry.id)}\ndescription: {description}\n---", entry.text.strip()]
    if entry.procedure:
        parts.append(entry.procedure.strip())
    if entry.script:
        parts.append(f"The script for this is `{script_path(entry)}`, in the folder of this file.")
    return "\n\n".join(parts) + "\n"


def script_path(entry: Entry) -> str:
    """Where the script lies in the skill's folder. Its `#!` line gives the suffix."""
    first_line = (entry.script or "").lstrip().partition("\n")[0]
    suffixes = (suffix for program, suffix in _SUFFIXES.items() if program in first_line)
    return "scripts/run" + (next(suffixes, "") if first_line.startswith("#!") else "")


def skill_files(entry: Entry) -> dict[str, str]:
    """Every file of the skill's folder, by its path in there."""
    script = {script_path(entry): entry.script.strip() + "\n"} if entry.script else {}
    return {"SKILL.md": skill_text(entry), **script}
