"""The sections that every session loads: what each costs, who needed it, and where it could go."""

import posixpath
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from wcmatch import glob

from rematch_git.rules.code_blocks import FENCE
from rematch_git.rules.files.blocks import sections_in
from rematch_git.rules.files.layout import Layout
from rematch_git.rules.rule import Rule
from rematch_git.rules.stale.name import StaleName
from rematch_git.rules.tokens import BYTES_PER_TOKEN
from rematch_git.trimming.checking import FEWEST_SESSIONS, MOST_SESSIONS, OFTEN_LATE
from rematch_git.trimming.staying import (
    WORDS,
    beside_everyday_commands,
    is_best_kept,
    is_instruction,
    managed_lines,
    why_it_stays,
)
from rematch_git.trimming.topics import Names, Topic
from rematch_git.trimming.usage import Usage

SMALL = 100  # tokens; a pointer to a smaller section would cost nearly as much
_SHORT_FILE = 500  # tokens
_MOST_FOLDERS = 4  # in one suggestion
_ENDINGS = {
    "python": "py",
    "typescript": "ts",
    "javascript": "js",
    "rust": "rs",
    "ruby": "rb",
    "csharp": "cs",
}
_NOT_SOURCE = ("sh", "json", "yaml", "yml", "toml", "md", "txt")

# Why a section should stay, or else where it could go: under its `paths`, or to a page.
Advice = Literal["small", "kept-lines", "any-task", "most-sessions", "orders", "paths", "page"]


@dataclass(frozen=True, slots=True)
class SectionUse:
    source: str
    line: int
    last_line: int
    heading: str
    tokens: int
    instructions: int
    stays: tuple[int, ...]  # the lines of the rules that should not move
    stays_in_part: tuple[
        int, ...
    ]  # of those, the code blocks of which only the everyday commands should stay
    needed: int | None  # None if it names no file or command
    paths: tuple[str, ...]  # globs under which it could load; none if no good ones were found
    loaded: int | None  # how many past sessions would have loaded it there
    advice: Advice


@dataclass(frozen=True, slots=True)
class Survey:
    hosts: tuple[str, ...]
    tokens: dict[str, int]  # by host, what every session loads
    sessions: int
    sections: tuple[SectionUse, ...]
    stale: tuple[tuple[Rule, tuple[StaleName, ...]], ...]


def survey(layout: Layout, usage: Usage, ignored: Container[str] = ()) -> Survey:
    """`ignored` are the ids of the rules that agents often break. Out of sight, they would fare worse."""
    hosts = [*dict.fromkeys([*usage.hosts, *layout.hosts])]
    names, sections = Names(layout.shared), dict[str, list[SectionUse]]()
    tokens = {host: usage.tokens(host, layout.loaded(host).start_bytes) for host in hosts}
    # Other hosts' files are listed only if those in use have little to trim.
    for host in usage.hosts if any(tokens[each] > _SHORT_FILE for each in usage.hosts) else hosts:
        for name, load in layout.loaded(host).files.items():
            if not load.paths and name not in sections:
                sections[name] = [*_sections(name, load.text, host, layout, usage, names, ignored)]
    gone = layout.files.stale().names
    rules = (rule for name in layout.rule_files for rule in layout.rules_of(name))
    return Survey(
        tuple(usage.hosts or layout.hosts),
        tokens,
        len(usage.history.digests),
        tuple(section for found in sections.values() for section in found),
        tuple((rule, tuple(gone[rule.id])) for rule in rules if rule.id in gone),
    )


def folder_glob(folder: str) -> str:
    """A hyphen needs no escape outside brackets."""
    return glob.escape(folder.rstrip("/"), unix=True).replace(r"\-", "-") + "/**"


def _sections(
    name: str, text: str, host: str, layout: Layout, usage: Usage, names: Names, ignored: Container[str]
) -> Iterator[SectionUse]:
    managed, history = managed_lines(layout.document(name).whole), usage.history
    for section, following in pairwise([*sections_in(text), None]):
        assert section
        end = following.line - 1 if following else text.rstrip().count("\n") + 1
        rules = [rule for rule in layout.rules_of(name) if section.line <= rule.line <= end]
        topic = names.topic_of(rules)
        candidates = _candidates(section.heading, rules, topic, names)
        paths = next((globs for globs in candidates if is_good_place(globs, topic, layout, usage)), ())
        tokens = usage.tokens(host, section.tokens * BYTES_PER_TOKEN)
        needed = len(history.needs(topic)) if topic and history.digests else None
        is_general = not names.paths_in(section.heading)
        fixed = [rule for rule in rules if rule.line in managed or rule.id in ignored or why_it_stays(rule)]
        stays = [rule for rule in rules if rule in fixed or (is_general and is_best_kept(rule))]
        rests = (beside_everyday_commands(rule) for rule in stays if rule not in fixed)
        parts = [rest for rest in rests if rest and _share([rest], rules) * tokens >= SMALL]
        others = [*(rule for rule in rules if rule not in stays), *parts]
        # Most sessions run the everyday commands, which says nothing of the rest of their block.
        wanted = len(history.needs(names.topic_of(others))) if parts else needed or 0
        sessions = len(history.digests)
        # The first that holds is the advice.
        reasons: dict[Advice, object] = {
            "small": tokens < SMALL,
            "kept-lines": stays and _share(others, rules) * tokens < SMALL,
            "any-task": is_general and WORDS.phrases("any-task-headings").search(section.heading),
            "paths": paths,
            "most-sessions": sessions >= FEWEST_SESSIONS and wanted >= MOST_SESSIONS * sessions,
            "orders": _are_mostly_orders(others),
            "page": True,
        }
        yield SectionUse(
            name,
            section.line,
            end,
            section.heading,
            tokens,
            sum(map(is_instruction, rules)),
            tuple(rule.line for rule in stays),
            tuple(rule.line for rule in parts),
            needed,
            paths,
            len(history.loads(paths)) if paths and history.digests else None,
            next(advice for advice, holds in reasons.items() if holds),
        )


def _are_mostly_orders(rules: Sequence[Rule]) -> bool:
    return _share([*filter(is_instruction, rules)], rules) >= 1 / 2


def _share(part: Sequence[Rule], whole: Sequence[Rule]) -> float:
    return sum(rule.tokens for rule in part) / max(1, sum(rule.tokens for rule in whole))


def _candidates(heading: str, rules: Sequence[Rule], topic: Topic, names: Names) -> Iterator[tuple[str, ...]]:
    """Globs from its heading, from the paths that it names, and from the language of its examples."""
    if folders := [path for path in sorted(names.paths_in(heading)) if path.endswith("/")]:
        yield tuple(map(folder_glob, folders))
    if len(topic.paths) > 1 and (common := posixpath.commonpath([*map(posixpath.dirname, topic.paths)])):
        yield (folder_glob(common),)
    # Orders under "Logging" are for the callers of `logging/`, so only explanations are placed by a name.
    called = names.folders_called(heading, topic) if not _are_mostly_orders(rules) else []
    named = sorted({*called, *(f"{posixpath.dirname(path)}/" for path in topic.paths if "/" in path)})
    outermost = [
        each for each in named if not any(each != other and each.startswith(other) for other in named)
    ]
    for folders in (called, outermost) if called else ():
        if len(folders) <= _MOST_FOLDERS:
            yield tuple(map(folder_glob, folders))
    languages = Counter(block["language"].strip() for rule in rules for block in FENCE.finditer(rule.text))
    for language, _ in languages.most_common(1):
        if language.isalnum() and language not in _NOT_SOURCE:
            yield (f"**/*.{_ENDINGS.get(language, language)}",)


def is_good_place(globs: tuple[str, ...], topic: Topic, layout: Layout, usage: Usage) -> bool:
    """Whether the globs would spare some sessions the text, and bring it to the others in time."""
    history, files = usage.history, layout.matches(globs)
    if len(history.digests) < FEWEST_SESSIONS:
        return 0 < len(files) < MOST_SESSIONS * len(layout.shared)
    is_in_time = history.late(topic, globs) <= OFTEN_LATE * len(history.needs(topic))
    return bool(files) and is_in_time and 0 < len(history.loads(globs)) < MOST_SESSIONS * len(history.digests)
