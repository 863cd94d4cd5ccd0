"""Finds the skill, command or subagent whose instructions cause a mistake."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rematch_git.base.errors import RematchError
from rematch_git.base.private_text import without_home
from rematch_git.hosts import HOSTS, host_named
from rematch_git.hosts.settings_files import read_text
from rematch_git.mistakes.causes import Cause
from rematch_git.mistakes.in_rules import may_name, rule_about
from rematch_git.mistakes.known_errors import Kind
from rematch_git.mistakes.mistake import RuleAbout
from rematch_git.mistakes.slips import where_of
from rematch_git.rules.files.extension_folders import extension_folders
from rematch_git.rules.files.markdown import rules_in
from rematch_git.rules.rule import Rule, rule_id
from rematch_git.sessions.digest import Digest


def skill_causing(cause: Cause, digests: Sequence[Digest], top: Path) -> RuleAbout | None:
    """Only one that at least half of the mistake's sessions used can be its cause."""
    for path in _used_by_most([digests[number] for number in cause.sessions], top):
        with suppress(RematchError, OSError):
            if not may_name(cause, text := read_text(path)) and cause.kind is not Kind.FOLDER:
                continue
            source = without_home((path.relative_to(top) if path.is_relative_to(top) else path).as_posix())
            rules = [replace(rule, source=source, id=rule_id(rule.text)) for rule in rules_in(text)]
            about = _left_in_a_folder(cause, text, rules) or rule_about(cause, rules)
            if about and about.role == "causes":
                return replace(about, is_in_skill=True)
    return None


def _left_in_a_folder(cause: Cause, text: str, rules: Sequence[Rule]) -> RuleAbout | None:
    """The step whose command failed in a subfolder, if the last `cd` above it leads into that very folder.

    The command must have failed word for word, in more than one session.
    """
    sessions = defaultdict(set)
    for each in cause.occurrences if cause.kind is Kind.FOLDER else ():
        if command := each.slip.command:
            sessions[command.text, where_of(command, each.call).folder].add(each.number)
    folders = {command: folder for (command, folder), numbers in sessions.items() if len(numbers) > 1}
    cd_line, target = 0, ""
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line in folders and f"/{target}".endswith(f"/{folders[line]}"):
            fault = f"runs in the folder that the `cd` on line {cd_line} went to"
            holding = (rule for rule in rules if rule.line <= number <= rule.last_line)
            return next(
                (RuleAbout(r.id, r.source, number, line, "causes", fault=fault) for r in holding), None
            )
        if mentions := len(re.findall(r"\bcd\b", line)):
            plain = re.match(r"cd ([^\s;]+)", line) if mentions == 1 else None
            cd_line, target = number, plain[1].strip("'\"/") if plain else ""
    return None


def _used_in(digest: Digest) -> set[str]:
    printed = (path.split("/")[-2] for path in digest.paths if path.endswith("/SKILL.md"))  # as by `cat`
    return {*digest.skills_opened, *printed, *(each.name for each in digest.extensions if each.is_called)}


def _used_by_most(digests: Sequence[Digest], top: Path) -> Iterator[Path]:
    uses = Counter(name for digest in digests for name in _used_in(digest))
    names = [name for name, count in sorted(uses.items()) if 2 * count >= len(digests)]
    for host in sorted({digest.host for digest in digests} & set(HOSTS)) if names else ():
        for kind, _, folder, _ in extension_folders(host_named(host), top):
            for name in names:
                path = folder / (f"{name}/SKILL.md" if kind == "skill" else f"{name.replace(':', '/')}.md")
                if path.is_file():
                    yield path
