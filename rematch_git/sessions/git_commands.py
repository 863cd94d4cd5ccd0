"""What `git push` and `git commit` leave unsaid: the branch that is pushed, and the commit's message."""

import re
from collections.abc import Iterator

from rematch_git.sessions.options import Words, is_option, reading_of
from rematch_git.sessions.shell import UNSEEN, Command

_THIS_BRANCH = re.compile(
    r"HEAD|@|(?:\$\(|`)git (?:branch --show-current|(?:rev-parse --abbrev-ref|symbolic-ref --short) HEAD)[)`]"
)
_HERE_DOCUMENT = re.compile(r"\$\(\s*cat\s*<<-?\s*\\?['\"]?(\w+)['\"]?[ \t]*\n(.*?)\n\s*\1\s*\)", re.DOTALL)
_FILE_TEXT = re.compile(r"\$\(\s*(?:cat\s+|<\s*)['\"]?([^\s'\"()<|]+)['\"]?\s*\)")
_COMPUTED = re.compile(r"\$(?:[({]|[A-Za-z_]\w*)|\A`")


def git_spellings(words: Words, branch: str, message: str | None) -> Iterator[Words]:
    """The command with all of that spelled out: on `main`, `git push` is `git push origin main`."""
    reading = reading_of(words)
    subcommand = reading.operands[0] if reading.operands else ""
    if subcommand not in ("push", "commit"):
        return
    options = [name for name in sorted(reading.names) if not reading.syntax.takes_value(name)]
    options = [name for name in options if is_option(name) and (name[1] == "-" or len(name) == 2)]
    if any(word.lower() in ("core.hookspath=/dev/null", "core.hookspath=") for word in words):
        yield (*words, "--no-verify")
    if subcommand == "push":
        yield from _pushes(reading.operands[1:], options, branch)
    elif message is not None:
        yield ("git", "commit", "-m", message.replace(UNSEEN, ""), *options)
        if UNSEEN in message:
            yield ("git", "commit", "-m", UNSEEN, *options)


def _pushes(operands: Words, options: list[str], branch: str) -> Iterator[Words]:
    remote, *refs = operands or ("origin",)
    if not refs and "--tags" not in options:
        refs = [UNSEEN if {"--all", "--branches", "--mirror"} & set(options) else "HEAD"]
    for ref in refs:
        implied = ["--force"] if ref.startswith("+") else ["--delete"] if ref.startswith(":") else []
        target = ref.removeprefix("+").rpartition(":")[2]
        if _THIS_BRANCH.fullmatch(target):
            target = branch or UNSEEN
        target = UNSEEN if _COMPUTED.search(target) else target.removeprefix("refs/heads/")
        yield ("git", "push", *options, *implied, "--", remote, target)


def message_file(words: Words) -> str:
    """The file from which a commit takes its message, as the command names it. Empty if there is none."""
    syntax = reading_of(words).syntax
    printed = (_FILE_TEXT.fullmatch(each) for each in syntax.values_of(words[1:], "-m", "--message"))
    files = [*syntax.values_of(words[1:], "-F", "--file"), *(each[1] for each in printed if each)]
    return next((file for file in files if file not in ("-", "/dev/stdin")), "")


def commit_message(words: Words, command: Command, given: str | None) -> str | None:
    """A commit's message, with UNSEEN for each part that is not visible. None if the command gives none.

    `given` is the text of the message's file or of the command's input, if the session shows it.
    """
    syntax, arguments = reading_of(words).syntax, words[1:]
    parts = [UNSEEN if given is None else given for _ in syntax.values_of(arguments, "-F", "--file")]
    for typed in syntax.values_of(arguments, "-m", "--message"):
        value = command.expanded(typed)[0]
        if _FILE_TEXT.fullmatch(value):
            value = UNSEEN if given is None else given
        elif _HERE_DOCUMENT.search(value):
            value = _HERE_DOCUMENT.sub(lambda found: found[2], value)
        elif f"'{typed}'" not in command.text and (computed := _COMPUTED.search(value)):
            value = value[: computed.start()] + UNSEEN + value[computed.end() :]
        parts.append(value.strip())
    return "\n\n".join([*parts, *syntax.values_of(arguments, "--trailer")]) if parts else None
