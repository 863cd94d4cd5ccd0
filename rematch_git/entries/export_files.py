"""Entries in the forms that agents read without rematch."""

import re
from dataclasses import replace

from rematch_git.entries.entry import one_line
from rematch_git.entries.export_block import marker
from rematch_git.entries.library import Trial
from rematch_git.entries.skill import skill_files, skill_name

_CODE = r"(?P<code>(?P<ticks>`+)(?!`).*?(?<!`)(?P=ticks)(?!`))"
# `<` can open a comment that hides the lines after it, and `@path` makes a host paste a file.
_ACTIVE_IN_A_LINE = re.compile(rf"\\.|{_CODE}|(?P<active><(?=[A-Za-z!/?])|(?<![^\W_])@)")
# Hosts disagree on where a code span ends. So an @ in code is left alone only if the closing backtick sticks
# to the path, which then names no file.
_MENTION_IN_CODE = re.compile(r"(?<=\s)@(?![^\s#`]*`+$)")
# Claude Code and OpenCode treat a skill as a template, even inside code. They run !`command` and ```! blocks,
# paste the file at @path, and fill in arguments, which could be combined into either of those.
_MENTION = r"(?<![A-Za-z0-9_])@(?=\S)"
_MENTION_IN_PROSE = re.compile(rf"{_CODE}|{_MENTION}", re.DOTALL)
_COMMAND = re.compile(r"(?<=!)(?=`)|(?<=```)(?=!)")
_TEMPLATE = re.compile(_MENTION + r"|\$(?:\d|ARGUMENTS|\{CLAUDE_)")
APART = "lesson.md"


def block_line(trial: Trial) -> str:
    return f"- {marked_text(trial)}"


def marked_text(trial: Trial) -> str:
    return f"{_said(trial)} {marker(trial.key)}"


def exported_skill_files(trial: Trial) -> dict[str, str]:
    """Return the files of an exported skill, by path.

    If a host would treat some of the code as a template, the body goes into a separate file, which hosts only
    read.
    """
    entry = trial.entry
    plain = replace(entry, text=_no_template(entry.text), procedure=_no_template(entry.procedure or ""))
    files = skill_files(plain)
    front, _, body = files["SKILL.md"].partition("\n---\n\n")
    if _TEMPLATE.search(body):
        files[APART] = body
        files["SKILL.md"] = f"{front}\n---\n\nRead `{APART}`, in the folder of this file, and follow it.\n"
    files["SKILL.md"] += f"\n{marker(trial.key)}\n"
    return {f"{skill_name(entry.id)}/{path}": text for path, text in files.items()}


def runs_a_command(skill: str) -> bool:
    """Whether a host would run a command on opening this SKILL.md. Skills exported by 0.1.0 may do so."""
    return bool(_COMMAND.search(skill))


def _no_template(text: str) -> str:
    return _COMMAND.sub(" ", _MENTION_IN_PROSE.sub(lambda found: found["code"] or "@ ", text))


def _said(trial: Trial) -> str:
    def escaped(found: re.Match[str]) -> str:
        return "\\" + found[0] if found["active"] else _MENTION_IN_CODE.sub(r"\\@", found[0])

    return _ACTIVE_IN_A_LINE.sub(escaped, one_line(trial.entry.text))
