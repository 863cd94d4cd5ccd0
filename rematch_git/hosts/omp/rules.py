"""Entries as omp's rule files, and guards as its TTSR conditions."""

import json
import re

from rematch_git.entries.entry import Guard
from rematch_git.entries.export_files import marked_text
from rematch_git.entries.library import Trial
from rematch_git.entries.skill import skill_name

_NOT_IN_JAVASCRIPT = re.compile(r"\\[AZzpPKGXmM]|\(\?[P>#(|]|\[\[:|[*+?}]\+|\(\?[a-z]*[aeLuxV]|.\(\?[a-z]+\)")
_ANCHOR = re.compile(r"(\\.|\[\^?\]?(?:\\.|[^\]\\])*\])|([$^])")


def rule_files(trial: Trial, guard: Guard | None) -> dict[str, str]:
    """Return an entry's rule files.

    A guard needs a second file, as omp keeps rules with a condition out of the prompt.
    """
    name, body = skill_name(trial.entry.id), f"{marked_text(trial)}\n"
    files = {f"{name}.md": f"---\nalwaysApply: true\n---\n\n{body}"}
    if guard and (fields := ttsr_fields(guard)):
        front = "".join(f"{field}: {json.dumps(value)}\n" for field, value in fields.items())
        files[f"{name}.guard.md"] = f"---\n{front}---\n\n{body}"
    return files


def ttsr_fields(guard: Guard) -> dict[str, str] | None:
    """Translate a guard into TTSR fields, or return None if TTSR cannot express it, as with paths or
    failures.
    """
    pattern = guard.command or guard.text
    if not pattern or guard.path or guard.failures or _NOT_IN_JAVASCRIPT.search(pattern.replace("\\\\", "_")):
        return None
    return {
        "condition": _within_json(pattern) if guard.command else pattern,
        "scope": "tool:bash" if guard.command else "tool:edit, tool:write",
        "interruptMode": "always" if guard.action == "block" else "never",
    }


def _within_json(pattern: str) -> str:
    """Adapt a pattern's `^` and `$`, because omp searches a shell call as JSON, where the command is in
    quotes.
    """
    anchors = {"^": r'(?:"command":\s*")', "$": r'(?="\s*[,}])'}
    return _ANCHOR.sub(lambda found: found[1] or anchors[found[2]], pattern)
