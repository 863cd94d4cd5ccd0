"""Entries in the forms that agents read without rematch."""

import re

from rematch_git.core.entry import one_line
from rematch_git.core.export_block import marker
from rematch_git.core.library import Trial
from rematch_git.core.skill import skill_files, skill_name

# Outside code, `<` can open a comment that hides the lines after it, and `@path` makes a host paste a file.
_CODE_OR_ACTIVE = re.compile(r"(`+)(?!`).*?(?<!`)\1(?!`)|(?P<active><(?=[A-Za-z!/?])|(?<!\S)@)")


def block_line(trial: Trial) -> str:
    return f"- {marked_text(trial)}"


def marked_text(trial: Trial) -> str:
    return f"{_said(trial)} {marker(trial.key)}"


def exported_skill_files(trial: Trial) -> dict[str, str]:
    name, files = skill_name(trial.entry.id), skill_files(trial.entry)
    files["SKILL.md"] += f"\n{marker(trial.key)}\n"
    return {f"{name}/{path}": text for path, text in files.items()}


def _said(trial: Trial) -> str:
    return _CODE_OR_ACTIVE.sub(
        lambda found: "\\" * bool(found["active"]) + found[0], one_line(trial.entry.text)
    )
