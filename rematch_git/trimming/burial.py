"""Says whether an instruction still reaches a host in time, from the place where it now stands."""

from collections.abc import Sequence

from rematch_git.rules.code_blocks import CODE_SPAN
from rematch_git.rules.files.layout import Way
from rematch_git.rules.rule import Rule
from rematch_git.sessions.predicate import matching_paths
from rematch_git.trimming.staying import WORDS, is_about_git, why_it_stays
from rematch_git.trimming.topics import Names


def why_buried(rule: Rule, was: Way, now: Way, neighbours: Sequence[Rule], names: Names) -> str:
    """Empty if it arrives in time. `neighbours` are all the rules of its new file."""
    if now.kind == "start" or was.kind == "never" or (was.kind, was.paths) == (now.kind, now.paths):
        return ""
    if now.kind == "never":
        return now.detail
    if not was.is_automatic:
        return ""
    if (what := why_it_stays(rule)) and (was.kind == "start" or not now.is_automatic):
        when = f"for work on {', '.join(now.paths)}" if now.paths else "if the agent opens the file"
        return f"it is {what}, and would arrive only {when}"
    if now.kind == "paths" and was.kind == "start" and is_about_git(rule):
        return f"it is about commits or pull requests, but arrives only for {', '.join(now.paths)}"
    if now.kind == "paths" and (missed := _missed(rule, was, now, neighbours, names)):
        return f"it is about {', '.join(sorted(missed))}, but arrives only for {', '.join(now.paths)}"
    return ""


def _missed(rule: Rule, was: Way, now: Way, neighbours: Sequence[Rule], names: Names) -> set[str]:
    """The paths that the rule is surely about, if the new globs match none of them."""

    def are_missed(paths: set[str]) -> bool:
        return bool(paths) and not matching_paths(now.paths, names.below(paths))

    if was.paths and not matching_paths(now.paths, matching_paths(was.paths, names.files)):
        return set(was.paths)
    headed = next(filter(None, map(names.paths_in, reversed(rule.headings))), set[str]())
    if are_missed(headed):
        return headed
    named = {path for path in names.paths_in(rule.text) if not path.endswith(".md")}
    if not are_missed(named):
        return set()
    # "When you edit `db/`" says where the rule applies. "Import it from `lib/`" does not.
    leads = (rule.text[: code.start()] for code in CODE_SPAN.finditer(rule.text) if names.paths_in(code[0]))
    if WORDS.phrases("editing").search(" ".join(next(leads, "").split()[-3:])) and not _is_a_duty(rule):
        return named
    is_folder = any(path.endswith("/") for path in named)
    return named if is_folder and are_missed(set(names.topic_of(neighbours).paths)) else set()


def _is_a_duty(rule: Rule) -> bool:
    """Such as "Update `schema.json` when you add a field", which is due during work on other files."""
    return bool(WORDS.phrases("editing").match(rule.own_words.lstrip("*_").removeprefix("Always ")))
