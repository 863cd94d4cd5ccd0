"""Which exported entries a host reads by itself, so that they are not delivered a second time.

The start hook imports this module, so it uses `os.path` and nothing heavier. Where a host's rules are in
doubt, a file counts as unread: a lesson that arrives twice does less harm than one that never arrives.
"""

import os
import re

AGENTS_MD = "AGENTS.md"
CLAUDE_MD = "CLAUDE.md"
OMP_RULES = ".omp/rules"
SKILLS = ".agents/skills"
CLAUDE_SKILLS = ".claude/skills"
NAME_PREFIX = "rematch-"

_MARKER = re.compile(rb"\[rematch exported=([a-z0-9_-]+@[0-9a-f]{8}(?:\.\d{1,6})?)\]")
_IMPORT = re.compile(rb"(?<!\S)@((?:\.\.?/)?(?:AGENTS|CLAUDE)\.md)(?!\S)")
_FENCED = re.compile(rb"(?ms)^ *(```|~~~).*?^ *\1")
_CODEX_BYTES = 32_768
_CLAUDE_FILES = (CLAUDE_MD, ".claude/CLAUDE.md", "CLAUDE.local.md")
# Each of these hosts reads only the first of its files that exists.
_RIVALS = {
    "omp": (
        *(".omp/AGENTS.md", ".claude/CLAUDE.md", ".agent/AGENTS.md", ".agents/AGENTS.md"),
        *(".gemini/GEMINI.md", ".github/copilot-instructions.md", AGENTS_MD, CLAUDE_MD),
    ),
    "pi": (AGENTS_MD, CLAUDE_MD),
    "codex": ("AGENTS.override.md", AGENTS_MD),
    "opencode": (AGENTS_MD, CLAUDE_MD),
}
# Codex lists skills without their descriptions, so a skill alone does not give it the lesson.
_SKILL_FOLDERS = {
    "omp": (SKILLS, CLAUDE_SKILLS),
    "pi": (SKILLS,),
    "claude-code": (CLAUDE_SKILLS,),
    "opencode": (SKILLS, CLAUDE_SKILLS),
}


def exported_trials(host: str, top: str, cwd: str) -> list[str]:
    """The exported trials that reach this host when it starts in `cwd`, in the worktree at `top`."""
    return sorted({trial for trials in exported_by_file(host, top, cwd).values() for trial in trials})


def exported_by_file(host: str, top: str, cwd: str) -> dict[str, list[str]]:
    top, cwd = os.path.realpath(top), os.path.realpath(cwd)
    files = _instructions(host, top, cwd)
    for folder in _SKILL_FOLDERS.get(host, ()):
        files += [os.path.join(skill, "SKILL.md") for skill in _ours(os.path.join(top, folder))]
    if host == "omp" and cwd == top:  # omp does not look for its rules in the folders above
        files += _ours(os.path.join(top, OMP_RULES))
    size = _CODEX_BYTES if host == "codex" else -1
    return {file: [trial.decode() for trial in _MARKER.findall(_read(file, size))] for file in files}


def _instructions(host: str, top: str, cwd: str) -> list[str]:
    files = _claude_files(top, cwd) if host == "claude-code" else _existing(top, _RIVALS.get(host, ()))[:1]
    if host == "opencode" and any(_existing(folder, (AGENTS_MD,)) for folder in _upwards(cwd, top)):
        files = _existing(top, (AGENTS_MD,))
    # Claude Code asks the user before it follows an import that leads out of the folder it started in.
    if host == "omp" or (host == "claude-code" and cwd == top):
        files += [
            os.path.join(os.path.dirname(file), name.decode())
            for file in files
            for name in _IMPORT.findall(_FENCED.sub(b"", _read(file)))
        ]
    return files


def _claude_files(top: str, cwd: str) -> list[str]:
    """Claude Code turns to AGENTS.md only in a project without any CLAUDE.md."""
    personal = os.path.join(os.path.realpath(os.path.expanduser("~")), ".claude/CLAUDE.md")
    own = [file for folder in _upwards(cwd) for file in _existing(folder, _CLAUDE_FILES) if file != personal]
    return _existing(top, _CLAUDE_FILES if own else (AGENTS_MD,))


def _upwards(folder: str, last: str | None = None) -> list[str]:
    parent = os.path.dirname(folder)
    return [folder] if folder in (last, parent) else [folder, *_upwards(parent, last)]


def _existing(folder: str, names: tuple[str, ...]) -> list[str]:
    return list(filter(os.path.isfile, (os.path.join(folder, name) for name in names)))


def _ours(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder) if name.startswith(NAME_PREFIX)]
    except OSError:
        return []


def _read(path: str, size: int = -1) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return b""
