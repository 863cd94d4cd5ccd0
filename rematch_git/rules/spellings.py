"""Turns a command from a rule into `run` patterns for the ways in which an agent may type it.

A required command is taken widely and a banned one narrowly, so that doubt never counts against the agent.
The matcher itself looks behind runners such as `uv run`, and knows the spellings of common options.
"""

import re
import shlex
import tomllib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import pairwise, takewhile
from typing import Any

from rematch_git.rules.english.lexicon import data_file, listed
from rematch_git.rules.tasks import PACKAGE_MANAGERS, Tasks
from rematch_git.sessions.shell import base_name, commands_in

Words = tuple[str, ...]
_ANY_MANAGER = "|".join(PACKAGE_MANAGERS)
_NAME = re.compile(r"[A-Za-z][\w:-]*")


@cache
def known() -> dict[str, Any]:
    """The tables in `english/commands.toml`."""
    return tomllib.loads(data_file("commands.toml"))


def purposes() -> list[str]:
    """The jobs that a rule can require without naming a command, such as "test"."""
    return list(known()["purposes"])


def family_of(program: str) -> str | None:
    """The language that a program serves, such as "js". None if the program is not known."""
    return next((name for name in known()["endings"] if base_name(program) in listed(name)), None)


def split(command: str) -> list[Words]:
    """The simple commands of a line, without placeholders such as <name> and what a pipe feeds."""
    line = re.sub(r"<[\w ./|-]+>|\[[\w ./|-]+\]|\{\w+\}|(?<!\S)(?:\.\.\.|…)", "", command)
    return [found.words for found in commands_in(line) or () if found.joint != "|"]


def is_command(code: str, *, said_to_run: bool = False) -> bool:
    """Whether a piece of code is a shell command. An unknown program counts only if it is `said_to_run`."""
    program = re.sub(r"^(?:\w+=\S* +)*", "", code).partition(" ")[0]
    if "/" in program and not re.match(r"\.{0,2}/|(?:.*/)?(?:\.?bin|scripts)/|.*\.sh$", program):
        return False  # a package, such as `@types/node`
    if family_of(program) or program == "cd" or re.fullmatch(r"\./[\w./-]*\w|[\w./-]+\.sh|bin/\w+", program):
        return True
    return said_to_run and " " in code and bool(re.fullmatch(r"[a-z][\w/-]*", program))


def single_command(code: str) -> str | None:
    """A piece of code without its placeholders, if it is exactly one command."""
    commands = split(code) if is_command(code) else []
    return shlex.join(commands[0]) if len(commands) == 1 and "|" not in code else None


def each_target(words: Words) -> list[Words]:
    """`make fmt lint` as `make fmt` and `make lint`. `clean` only prepares for the tasks beside it."""
    if base_name(words[0]) not in listed("taking-targets"):
        return [words]
    targets = [
        word
        for before, word in pairwise(words)
        if word[:1] != "-" and "=" not in word and not word.isdigit()
        if before not in listed("options-with-a-value")
    ]
    return [(words[0], word) for word in targets if word != "clean" or not targets[1:]] or [words]


def required(words: Words, tasks: Tasks) -> tuple[str, ...]:
    """Patterns for a required command: its spellings, plainest first, the tasks that run it, and its body."""
    words = each_target(words)[-1]
    if not (found := list(_spellings(words))):
        return ()
    wanted = {_core(words)}
    bodies = {
        (runner, "run", name) if runner in ("npm", "mise") else (runner, name): _commands_run_by(body)
        for runner, named in tasks.by_runner.items()
        for name, body in named.items()
        if body and _NAME.fullmatch(name)
    }
    while callers := [task for task, runs in bodies.items() if runs & wanted and _core(task) not in wanted]:
        wanted |= set(map(_core, callers))
        found += [spelling for task in callers for spelling in _spellings(task)]
    for task, runs in bodies.items():
        if _core(task) == _core(words) and len(runs) == 1:
            found += _body_spellings(tasks.by_runner[task[0]], task[-1])
    return tuple(dict.fromkeys([*found, *_umbrellas(_core(words), tasks)]))


def _body_spellings(bodies: Mapping[str, str], name: str) -> list[str]:
    """Patterns for the one command that a task runs.

    If `test:ci` and `test` run the same program, that does for `test:ci` only with the words that it adds.
    """
    (inner,) = _commands_run_by(bodies[name])
    spellings = list(_spellings(inner)) if family_of(inner[0]) else []
    plain = bodies.get(re.split(r"[:_-]", name)[0], "")
    if inner not in _commands_run_by(plain):
        return spellings
    shared = {word for words in split(plain) for word in words}
    added = [word for word in split(bodies[name])[0] if word not in shared]
    if not added:
        return spellings
    if options := [word for word in added if re.fullmatch(r"-[\w=.-]+", word)]:
        return [" ".join([each, *options]) for each in spellings[:1]]
    return list(banned(split(bodies[name])[0])) if spellings else []


@lru_cache(maxsize=4096)
def _commands_run_by(body: str) -> frozenset[Words]:
    return frozenset(_core(part) for words in split(body) for part in each_target(words))


def _umbrellas(core: Words, tasks: Tasks) -> Iterator[str]:
    """Tasks such as `check` and `test:all` that may well run it, where we cannot see what they run."""
    runner, name = core[0], core[-1]
    wider = (*listed("umbrella-tasks"), *(f"{name.partition(':')[0]}:{ending}" for ending in ("ci", "all")))
    for other, body in tasks.by_runner.get(runner, {}).items():
        if (
            other in wider
            and not body
            and name not in wider
            and re.match("lint|test|type|f(?:or)?ma?t|vet", name)
        ):
            yield from _spellings((*core[:-1], other))


def for_purpose(purpose: str) -> list[str]:
    """Patterns for all common ways to do one of the `purposes`, for a rule such as "run the tests"."""
    job = known()["purposes"][purpose]
    names = "|".join(form.format(purpose) for form in known()["task-names"])
    return [*job, *(form.format(names) for form in known()["task-calls"])]


def _core(words: Words) -> Words:
    """Without launcher, options and files: `uv run ruff check --fix .` is `ruff check`."""
    line = " ".join([base_name(words[0]), *(word for word in words[1:] if not word.startswith("+"))])
    launcher = re.match(known()["launchers"], f"{line} ")
    program, *rest = line[launcher.end() if launcher else 0 :].split() or words
    program = base_name(program).partition("@")[0]
    if program in (*PACKAGE_MANAGERS, "mise", "turbo", "make"):
        rest = re.sub(r"(?:--filter|-F|-C|--cwd|--prefix)[ =]\S+|(?<!\S)-\S+", "", " ".join(rest)).split()
        if program != "make":
            rest = rest[1:2] if rest[:1] in (["run"], ["run-script"]) else rest[:1]
            return ("mise" if program == "mise" else "npm", "run", *rest)
    if " ".join([program, *rest[:1]]) in listed("before-a-task"):
        task = [word for word in rest[1:] if word[0] != "-"][:1]
        return (program, *task) if program == "composer" else (program, rest[0], *task)
    if program in ("python", "python3", "node", "bash", "sh", "tsx", "php") and rest[:1] > ["-~"]:
        return (program, f"*{base_name(rest[0])}", *takewhile(_NAME.fullmatch, rest[1:2]))
    takes_files = program in listed("taking-files")
    names = [] if takes_files else list(takewhile(_NAME.fullmatch, rest))
    return (program, *names[: 2 if program == "gh" or names[:1] == ["mod"] else 1])


def _spellings(words: Words) -> Iterator[str]:
    program, *rest = core = _core(words)
    is_chosen_by_option = program in ("tox", "nox") and any(word[:1] == "-" for word in words[-2:])
    if is_chosen_by_option or not listed("beyond-patterns").isdisjoint((program, " ".join(core))):
        return
    if program == "composer" and rest:
        yield from (f"composer {rest[0]}", f"composer run|run-script|exec {rest[0]}")
    elif program in ("npm", "mise") and rest[1:]:
        name = rest[1]
        said = words[0] if words[0] in (*PACKAGE_MANAGERS, "mise") else program
        yield f"{said} {'run ' if 'run' in words or said != words[0] else ''}{name}"
        runners = "mise" if program == "mise" else f"{_ANY_MANAGER}|turbo"
        yield from (f"{runners} run {name}|{name}:*", f"{runners} {name}|{name}:*")
        if family_of(name) == "js":
            yield name
    elif program in ("make", "just", "task", "gradlew", "gradle", "mvn", "mvnw") and rest:
        phases = known()["phases"].get(program.removesuffix("w"), [])
        names = "|".join(phases[phases.index(rest[0]) :]) if rest[0] in phases else rest[0]
        yield f"{_either(program)} {rest[0]}"
        yield from (f"{_either(program)} {'* ' * before}{names}" for before in range(3))
    elif program.endswith(".sh") or (program in ("bash", "sh") and rest):
        yield program if program.endswith(".sh") else rest[0].lstrip("*")
    elif " ".join(core) not in listed("saying-nothing"):
        yield " ".join([_either(program), *rest])
        yield from known()["does-the-same"].get(" ".join(core), ())


def banned(words: Words) -> tuple[str, ...]:
    """Patterns for a banned command. There are none if its arguments are too odd to match safely."""
    program, *rest = base_name(words[0]), *words[1:]
    if not all(re.fullmatch(r"[\w@:=./*+~^-]+", word) for word in rest):
        return ()
    if program in ("npm", "pnpm", "yarn") and rest in (["install"], ["i"], ["add"]):
        return (f"{program} install|i|add",)
    return (" ".join(map(_either, [program, *rest])),)


def rivals_of(manager: str) -> list[str]:
    """The package managers that a rule bans when it asks for this one. `uv pip` goes well with pip."""
    group: Any = next((group for group in known()["managers"] if manager in group and manager != "pip"), {})
    return [name for name in group if name not in (manager, "uv")]


def manager_forms(name: str, *, only_installs: bool) -> tuple[str, ...]:
    """Patterns for using a package manager on the project, which `npm view` does not. Empty for others."""
    uses: Any = next((group[name] for group in known()["managers"] if name in group), {})
    if "installs" not in uses:
        return ()
    verbs = uses["installs"] if only_installs or "runs" not in uses else f"{uses['installs']}|{uses['runs']}"
    return (f"{_either(name)} {verbs}",)


def _either(word: str) -> str:
    same: list[str] = next(
        (forms.split("|") for forms in known()["same"] if word in forms.split("|") and word != "-f"), []
    )
    return "|".join(dict.fromkeys([word, *same]))
