"""What a tool call does, whichever host made it.

The guard hook imports this before every tool call, so it imports only `re` and compiles nothing until needed.
"""

import re

SHELL_TOOLS = frozenset(
    {"bash", "shell", "shell_command", "exec_command", "local_shell", "container.exec", "powershell"}
)
READING_TOOLS = frozenset({"read", "notebookread", "view_image", "read_file", "skill"})
CHANGING_TOOLS = frozenset(
    {"edit", "write", "multiedit", "notebookedit", "apply_patch", "patch", "notebook", "ast_edit"}
)

_PATH_KEYS = ("path", "file_path", "filePath", "notebook_path")
_TEXT_KEYS = ("content", "new_string", "newString", "newText", "new_text", "new_source")
PATCH_KEYS = ("input", "patchText", "patch", "command")
_PATCH_START = "*** Begin Patch"

# A file's header in Codex's patches, or in omp's hashline edits, where MV renames the file.
PATCH_PATH = r"(?m)^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)|\[(.+)#[0-9A-Fa-f]{4}\]|MV (.+))"
# omp reads part of a file as `a.js:1-20`, `a.js:5+10` or `a.js:raw`.
_SELECTOR = r"(?::(?:raw|L?-?\d[\dL+,-]*)){1,2}$"


def tool_name(tool: str) -> str:
    """The tool's name in lower case, with every host's shell tool called "bash"."""
    name = tool.lower()
    return "bash" if name in SHELL_TOOLS else name


def describe(tool: str, arguments: object) -> tuple[str, tuple[str, ...], str]:
    """The shell command that a call runs, the paths that it names, and the text that it writes."""
    name = tool.lower()
    if isinstance(arguments, str):
        arguments = {"command": arguments}
    if not isinstance(arguments, dict):
        return "", (), ""
    # Claude Code's Monitor runs a command in the background, and reports its lines.
    if name in SHELL_TOOLS or name == "monitor":
        command = shell_command(arguments.get("command") or arguments.get("cmd"))
        if _PATCH_START in command and "apply_patch" in command:
            return command, *read_patch(command)
        return command, (), ""
    if name == "skill":
        skill = next(filter(None, map(arguments.get, ("skill", "name", "command", "id"))), None)
        return "", (_skill_file(skill),) if isinstance(skill, str) else (), ""
    paths = named_paths(arguments)
    if name in CHANGING_TOOLS:
        return "", *_changes(arguments, paths)
    if name == "read":
        paths = [_without_selector(path) if ":" in path else path for path in paths]
    return "", tuple(paths), ""


def shell_command(command: object) -> str:
    """The text of a command that is given as a string or, by Codex, as an argument list."""
    if isinstance(command, str):
        return command
    if not isinstance(command, list):
        return ""
    words = [word for word in command if isinstance(word, str)]
    if len(words) >= 3 and words[-2].lower() in ("-c", "-lc", "-command", "/c"):
        return words[-1]
    return " ".join(words)


def in_powershell(tool: str, arguments: object) -> bool:
    """Whether the tool's name or the call's arguments say that its command is in PowerShell."""
    shell = tool
    if isinstance(arguments, dict):
        command = arguments.get("command")
        shell = str(command[0] if command and isinstance(command, list) else arguments.get("shell") or tool)
    return shell.lower().removesuffix(".exe").endswith(("powershell", "pwsh"))


def subagent_type(arguments: object) -> str:
    """The type of subagent that a call's arguments ask for. Empty if they name none."""
    names = (
        map(arguments.get, ("subagent_type", "agent_type", "agent")) if isinstance(arguments, dict) else ()
    )
    return next(
        (name for name in names if isinstance(name, str) and re.fullmatch(r"\w[\w .:-]{0,79}", name)), ""
    )


def folder_in(arguments: object) -> str:
    """The folder in which a shell call asks to start."""
    folder = (arguments.get("workdir") or arguments.get("cwd")) if isinstance(arguments, dict) else None
    return folder if isinstance(folder, str) else ""


def read_patch(patch: str) -> tuple[tuple[str, ...], str]:
    """The files that a patch or hashline edit names, and the lines that it adds."""
    paths = ["".join(groups).strip().strip('"') for groups in re.findall(PATCH_PATH, patch)]
    added = [line[1:] for line in patch.split("\n") if line.startswith("+")]
    return tuple(dict.fromkeys(paths)), "\n".join(added)


def named_paths(arguments: dict[str, object]) -> list[str]:
    several = arguments.get("paths")
    if isinstance(several, list):
        return [path for path in several if path and isinstance(path, str)]
    for key in _PATH_KEYS:
        path = arguments.get(key)
        if path and isinstance(path, str):
            return [path]
    return []


def _changes(arguments: dict[str, object], paths: list[str]) -> tuple[tuple[str, ...], str]:
    if text := new_text(arguments):
        return tuple(paths), text
    texts = []
    edits = arguments.get("edits")
    for edit in edits if isinstance(edits, list) else ():
        if isinstance(edit, dict):
            paths += named_paths(edit)
            diff = edit.get("diff")
            texts.append(read_patch(diff)[1] if isinstance(diff, str) else new_text(edit))
    for key in PATCH_KEYS:
        patch = arguments.get(key)
        if isinstance(patch, str):
            patched, added = read_patch(patch)
            paths += patched
            texts.append(added)
    return tuple(dict.fromkeys(paths)), "\n".join(texts)


def new_text(arguments: dict[str, object]) -> str:
    for key in _TEXT_KEYS:
        text = arguments.get(key)
        if isinstance(text, str):
            return text
    return ""


def _without_selector(path: str) -> str:
    path = re.sub(_SELECTOR, "", path)
    skill = path.removeprefix("skill://").rstrip("/")
    if path.startswith("skill://") and "/" not in skill:
        return _skill_file(skill)
    return path


def _skill_file(skill: str) -> str:
    """Hosts open skills by name, as `name` or `plugin:name`, and do not say where the file is."""
    return f"skill://{skill.rpartition(':')[2].strip('/')}/SKILL.md"
