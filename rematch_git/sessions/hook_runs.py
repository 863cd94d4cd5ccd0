"""Which commands a Git hook ran for the agent when it committed or pushed.

There are two sources: what the call printed, and the hooks that the clone has now. Today's hook says nothing
certain about a call that was made before the hook was written.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rematch_git.base.masking import masked
from rematch_git.sessions.meanings import meanings_of, programs_of
from rematch_git.sessions.results import checks_among, is_side_program
from rematch_git.sessions.run_patterns import RunPattern
from rematch_git.sessions.shell import Command, commands_in
from rematch_git.sessions.steps import HookRun, ToolCall

FRAMEWORK = ("pre-commit run", "prek run")  # two programs that run the same configuration

_EVENTS = {"pre-commit": RunPattern("git commit"), "pre-push": RunPattern("git push")}
_SKIPPING = {
    "pre-commit": RunPattern("git commit --no-verify|--no-verif|-n|--dry-run"),
    "pre-push": RunPattern("git push --no-verify|--no-verif"),
}
_SWITCHED_OFF = re.compile(
    r"(?i)\b(?:HUSKY|LEFTHOOK)=['\"]?(?:0|false)\b|core\.hooksPath[= ]|SKIP_SIMPLE_GIT"
)
_SKIPPED = re.compile(r"\b(?:PREK_SKIP|SKIP|LEFTHOOK_EXCLUDE)=['\"]?([\w,.-]+)")
_REPORTED = re.compile(r"\n([^\n.][^\n]{0,78}?)\.{3,}(?:Passed|Failed|\(no files to check\)Skipped)")
# How npm, pnpm, Yarn, Bun and lint-staged announce what they run.
_SCRIPT = re.compile(r"\n> \S*@\S* (\S+)[^\n]*\n> ([^\n]+)|\n(?:\$|\[COMPLETED\]) ([^\n]+)")
_GITS_OWN = re.compile(
    r"\s*(?:\[[^\]\n]+ [0-9a-f]{7,}\]|To \S+\n|remote:|Everything up-to-date|Switched to|On branch |branch ')"
)


@dataclass(frozen=True, slots=True)
class Check:
    """A command in a hook."""

    line: str
    name: str = ""  # by which a hook manager lets the user skip it
    title: str = ""  # which the pre-commit framework prints for it


@dataclass(frozen=True, slots=True)
class GitHook:
    event: str  # "pre-commit" or "pre-push"
    checks: tuple[Check, ...]
    installed: float = math.inf  # since when this clone has certainly run it as it is now
    written: float = math.inf  # since when it may have done so, going by the history of its files


Hooks = Callable[[], Sequence[GitHook]]  # called only for a commit or a push, because it reads files


def hook_runs(call: ToolCall, output: str, hooks: Hooks) -> Iterator[HookRun]:
    """A call that is about to run has no time and no output yet."""
    commands = call.commands or ()
    for index, command in enumerate(commands):
        is_candidate = "commit" in command.words or "push" in command.words
        if not is_candidate or index in call.outside or "git" not in programs_of(command):
            continue
        meanings = meanings_of(command)
        event = next((event for event, pattern in _EVENTS.items() if pattern.reach(meanings) is not None), "")
        if not event or _SKIPPING[event].reach(meanings) is not None:
            continue
        exports = [each.text for each in commands[:index] if each.program == "export"]
        settings = " ".join([*exports, re.split(r"\s(?:commit|push)\b", command.text)[0]])
        if _SWITCHED_OFF.search(settings):
            continue
        skipped = {name for names in _SKIPPED.findall(settings) for name in names.split(",")}
        hook = next((hook for hook in hooks() if hook.event == event), GitHook(event, ()))
        checks = [check for check in hook.checks if check.name not in skipped]
        ran = _shown_in(f"\n{output}", checks, commands)
        others = [check.line for check in checks if check.line not in ran]
        if hook.installed <= call.at or (not call.at and hook.installed < math.inf):
            ran, others = ran + others, []
        elif hook.written > call.at and not _may_hide_a_hook(commands[index:], output, hook, bool(ran)):
            others = []
        for lines, is_certain in ((ran, True), (others, False)):
            if found := lines and _commands_of(tuple(lines)):
                yield HookRun(index, found, is_certain)


def commands_for(name: str) -> list[str]:
    """What a check of the pre-commit framework runs, going by its id or title, such as `ruff-format`."""
    name = re.sub(r" \(.*\)$", "", name.lower())
    if not re.fullmatch(r"[\w -]+", name):
        return []
    return ["ruff check"] if name == "ruff" else list(dict.fromkeys([name, name.replace("-", " ", 1)]))


def _shown_in(output: str, checks: Sequence[Check], commands: Sequence[Command]) -> list[str]:
    """What another command of the call printed must not pass for the hook's."""
    lines = []
    is_run_directly = any(name in programs_of(each) for each in commands for name in ("pre-commit", "prek"))
    if "..." in output and not is_run_directly and (titles := _REPORTED.findall(output)):
        lines += [*FRAMEWORK, *(line for title in titles for line in commands_for(title))]
        lines += [check.line for check in checks if check.title in titles]
    for script, body, announced in () if checks_among(commands) else _SCRIPT.findall(output):
        lines += [f"{manager} run {script}" for manager in ("npm", "pnpm")] if script else []
        lines.append(body or announced)
    return lines


def _may_hide_a_hook(commands: Sequence[Command], output: str, hook: GitHook, has_shown: bool) -> bool:
    """Whether a hook may have run commands that the output does not name."""
    is_trimmed = commands[0].redirected or any(each.joint == "|" for each in commands[1:2])
    if is_trimmed or "\n…\n" in output or " truncated] ..." in output:
        return True
    if has_shown or _GITS_OWN.match(output):
        return False
    return hook.installed < math.inf or bool(_GITS_OWN.search(output))


@lru_cache(maxsize=256)
def _commands_of(lines: tuple[str, ...]) -> tuple[Command, ...]:
    found = (command for line in dict.fromkeys(lines) for command in commands_in(masked(line)) or ())
    return tuple(dict.fromkeys(command for command in found if not is_side_program(command)))
