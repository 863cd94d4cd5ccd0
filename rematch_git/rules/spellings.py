"""Turns a command from a rule into `run` patterns for the ways in which an agent may type it.

A required command is taken widely and a banned one narrowly, so that doubt never counts against the agent.
"""

import re
import shlex
from collections.abc import Iterator
from itertools import islice, takewhile

from rematch_git.rules.english.lexicon import listed
from rematch_git.rules.tasks import PACKAGE_MANAGERS, Tasks
from rematch_git.sessions.shell import base_name, commands_in

Words = tuple[str, ...]
ENDINGS = {
    "js": ("ts", "tsx", "js", "jsx", "mjs", "vue", "svelte", "astro"),
    "py": ("py",),
    "go": ("go",),
    "rs": ("rs",),
    "jvm": ("java", "kt", "scala"),
    "rb": ("rb",),
    "php": ("php",),
    "other-programs": ("c", "h", "cc", "cpp", "cs", "swift", "dart", "ex", "exs", "zig", "lua", "tf", "nix"),
}
_ANY_MANAGER = "|".join(PACKAGE_MANAGERS)
_LAUNCHERS = re.compile(
    r"(?:(?:uv|poetry|pdm|pipenv|hatch) run (?:--\S+ )*|python3? -m |(?:npx|bunx|uvx) |(?:pnpm|bundle) exec "
    r"|mise (?:exec|x) -- )+"
)
_LAUNCHED = {
    "js": ("npx|bunx|pnpm|yarn|bun {}", f"{_ANY_MANAGER} exec|run|x|dlx {{}}"),
    "py": ("uv|poetry|pdm|pipenv|hatch run {}", "python*|uv|poetry -m {}", "uvx {}"),
    "go": ("go tool {}", "mise exec|x {}"),
    "rb": ("bundle exec {}",),
}
_SAME = (
    "gradlew|gradle",
    "mvnw|mvn",
    "python|python3",
    "pip|pip3",
    "pre-commit|prek",
    "--force|-f",
    "-A|--all",
)
_DOES_THE_SAME = {
    "gofmt": ("go fmt", "gofumpt", "goimports"),
    "go fmt": ("gofmt", "gofumpt", "goimports"),
    "cargo test": ("cargo nextest",),
    "cargo check": ("cargo clippy|build|test",),
    "go test": ("gotestsum",),
}
PURPOSES = {
    "test": "pytest|vitest|jest|mocha|rspec|phpunit|ctest|tox|nox|gotestsum|t",
    "lint": "golangci-lint|eslint|biome|oxlint|ruff|flake8|pylint|rubocop|swiftlint|pre-commit|clippy|vet",
}
_NAME = re.compile(r"[A-Za-z][\w:-]*")


def family_of(program: str) -> str | None:
    """The key of `ENDINGS` for the language that a program serves. None if the program is not known."""
    return next((name for name in ENDINGS if base_name(program) in listed(name)), None)


def split(command: str) -> list[Words]:
    """The simple commands of a line, without placeholders such as <name> and what a pipe feeds."""
    line = re.sub(r"<[\w ./|-]+>|\[[\w ./|-]+\]|\{\w+\}|(?<!\S)(?:\.\.\.|…)", "", command)
    return [found.words for found in commands_in(line) or () if found.joint != "|"]


def is_command(code: str, *, said_to_run: bool = False) -> bool:
    """Whether a piece of code is a shell command. An unknown program counts only if it is `said_to_run`."""
    program = re.sub(r"^(?:\w+=\S* +)*", "", code).partition(" ")[0]
    if family_of(program) or program == "cd" or re.fullmatch(r"\./[\w./-]*\w|[\w./-]+\.sh|bin/\w+", program):
        return True
    return said_to_run and " " in code and bool(re.fullmatch(r"[a-z][\w/-]*", program))


def single_command(code: str) -> str | None:
    """A piece of code without its placeholders, if it is exactly one command."""
    commands = split(code) if is_command(code) else []
    return shlex.join(commands[0]) if len(commands) == 1 and "|" not in code else None


def required(words: Words, tasks: Tasks) -> tuple[str, ...]:
    """Patterns for a required command: its spellings, plainest first, the tasks that run it, and its body."""
    found = list(_spellings(words))
    wanted = {_core(words)}
    bodies = {
        (runner, "run", name) if runner in ("npm", "mise") else (runner, name): {*map(_core, split(body))}
        for runner, named in tasks.by_runner.items()
        for name, body in named.items()
        if body and _NAME.fullmatch(name)
    }
    while callers := [task for task, runs in bodies.items() if runs & wanted and _core(task) not in wanted]:
        wanted |= set(map(_core, callers))
        found += [spelling for task in callers for spelling in _spellings(task)]
    for task, runs in bodies.items():
        if _core(task) == _core(words) and len(runs) == 1:
            found += [spelling for inner in runs if family_of(inner[0]) for spelling in _spellings(inner)]
    return tuple(dict.fromkeys([*found, *_umbrellas(_core(words), tasks)]))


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
            yield from islice(_spellings((*core[:-1], other)), 3)


def for_purpose(purpose: str) -> list[str]:
    """Patterns for all common ways to do one of `PURPOSES`, for a rule such as "run the tests"."""
    tools = PURPOSES[purpose]
    names = f"*{purpose}*|check*|ci|verify|validate|{tools}"
    runners = (
        "npm|pnpm|yarn|bun|deno|turbo|nx|make|just|mise|task|go|cargo|dotnet|swift|mix|flutter|dart|zig|bazel"
        "|gradle*|mvn*|composer|rake|rails|npx|bunx|uvx|uv|poetry|bundle|php|python*|node|bash|sh|xcodebuild"
    )
    scripts = f"*{purpose}*.sh|*{purpose}*.py"
    return [f"{tools}|{scripts}", f"{runners} {names}", f"{runners} * {names}", f"python*|uv -m {names}"]


def _core(words: Words) -> Words:
    """Without launcher, options and files: `uv run ruff check --fix .` is `ruff check`."""
    line = " ".join([base_name(words[0]), *(word for word in words[1:] if not word.startswith("+"))])
    launcher = _LAUNCHERS.match(f"{line} ")
    program, *rest = line[launcher.end() if launcher else 0 :].split() or words
    program = base_name(program).partition("@")[0]
    if program in (*PACKAGE_MANAGERS, "mise", "turbo", "make"):
        rest = re.sub(r"(?:--filter|-F|-C|--cwd|--prefix)[ =]\S+|(?<!\S)-\S+", "", " ".join(rest)).split()
        if program != "make":
            rest = rest[1:2] if rest[:1] in (["run"], ["run-script"]) else rest[:1]
            return ("mise" if program == "mise" else "npm", "run", *rest)
    if program in ("python", "python3", "node", "bash", "sh", "tsx", "php") and rest[:1] > ["-~"]:
        return (program, f"*{base_name(rest[0])}", *takewhile(_NAME.fullmatch, rest[1:2]))
    takes_files = program in listed("taking-files")
    names = [] if takes_files else list(takewhile(_NAME.fullmatch, rest))
    return (program, *names[: 2 if program in ("gh", "docker", "go") and names[:1] != ["test"] else 1])


def _spellings(words: Words) -> Iterator[str]:
    program, *rest = core = _core(words)
    if program in ("npm", "mise") and rest[1:]:
        name = rest[1]
        said = words[0] if words[0] in (*PACKAGE_MANAGERS, "mise") else program
        yield f"{said} {'run ' if 'run' in words or said != words[0] else ''}{name}"
        runners = "mise" if program == "mise" else f"{_ANY_MANAGER}|turbo"
        yield from (f"{runners} run {name}|{name}:*", f"{runners} {name}|{name}:*")
        if program == "npm":
            yield f"npx|bunx|{_ANY_MANAGER} turbo run {name}"
        if family_of(name) == "js":
            yield from (name, f"npx|bunx {name}")
    elif program in ("make", "just", "task", "gradlew", "gradle", "mvn", "mvnw") and rest:
        yield from (f"{_either(program)} {'* ' * before}{rest[0]}" for before in range(3))
    elif program.endswith(".sh") or (program in ("bash", "sh") and rest):
        script = program if program.endswith(".sh") else rest[0].lstrip("*")
        yield from (script, f"bash|sh|zsh *{script}")
    elif " ".join(core) not in listed("saying-nothing"):
        line = " ".join(core)
        yield " ".join([_either(program), *rest])
        yield from (
            form.format(line) for form in _LAUNCHED.get(family_of(program) or "", ()) if program != "go"
        )
        yield from _DOES_THE_SAME.get(line, ())


def banned(words: Words) -> tuple[str, ...]:
    """Patterns for a banned command. There are none if its arguments are too odd to match safely."""
    program, *rest = base_name(words[0]), *words[1:]
    if not all(re.fullmatch(r"[\w@:=./*+~^-]+", word) for word in rest):
        return ()
    if program in ("npm", "pnpm", "yarn") and rest in (["install"], ["i"], ["add"]):
        return (f"{program} install|i|add",)
    line = " ".join(map(_either, [program, *rest]))
    if program in ("pip", "pip3"):
        return line, f"python|python3 -m pip {' '.join(rest)}".strip()
    if program in ("npm", "pnpm", "yarn") and rest[:1] == ["run"] and rest[1:]:
        return (
            (line, line.replace(" run", "", 1))
            if program != "npm" or rest[1] in ("test", "start")
            else (line,)
        )
    return (line,)


def _either(word: str) -> str:
    same = next((forms.split("|") for forms in _SAME if word in forms.split("|") and word != "-f"), [])
    return "|".join(dict.fromkeys([word, *same]))
