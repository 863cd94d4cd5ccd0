"""Chooses the rules that a commit can affect, so that the pre-commit hook need not read the others."""

import re
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from rematch_git.reviewing.rule_review import RuleSide
from rematch_git.rules.contradiction_words import may_contradict
from rematch_git.rules.files.source import folder_ruled
from rematch_git.rules.rule import Rule
from rematch_git.rules.tasks import holds_tasks
from rematch_git.store.repository import Repository
from rematch_git.store.snapshots import changes_between
from rematch_git.store.view import View

# A file in such a folder hides no other, so leaving it out does not change what a host loads of the rest.
_IN_A_RULES_FOLDER = re.compile(r"(?:^|/)\.\w+/(?:rules|instructions)/.*\.mdc?$")
_INCLUDE = re.compile(r"(?<![\w`])@\S")


def sides_concerned(
    repo: Repository, parent: str, view: View, tree: str, rule_globs: Sequence[str]
) -> tuple[RuleSide, RuleSide] | None:
    """The rules before and after the commit, of the top and of the folders whose files it changes.

    A rule contradicts only rules for the same work. None stands for all rules, since a deletion, a changed
    task or an entry can affect a rule in any folder.
    """
    changes = changes_between(repo.git, parent, tree)
    others = [path for path in changes if not any(fnmatchcase(path, glob) for glob in rule_globs)]
    if any(entry.in_place in others for entry in view.library.entries):
        return None  # only a whole reading finds a file that the user named
    for path, how in changes.items():
        if how == "D" or holds_tasks(path) or path.rpartition("/")[0] == view.policy.entries_dir:
            return None
    folders = {"", *map(folder_ruled, changes)}

    def sides(is_wanted: Callable[[str], bool], like: RuleSide | None = None) -> tuple[RuleSide, RuleSide]:
        old = RuleSide(repo, repo.at(parent), parent, is_wanted, like)
        return old, RuleSide(repo, view, tree, is_wanted, like=old)

    def is_near(name: str) -> bool:
        return folder_ruled(name) in folders

    # Changed code can make any of these rules stale.
    return sides(is_near) if others else _around_new_rules(sides, is_near, changes)


def _around_new_rules(
    sides: Callable[..., tuple[RuleSide, RuleSide]], is_near: Callable[[str], bool], changes: Container[str]
) -> tuple[RuleSide, RuleSide]:
    """For a commit of rule files alone, which brings no fault that does not involve a new or changed rule."""

    def is_needed(name: str) -> bool:
        return is_near(name) and (name in changes or not _IN_A_RULES_FOLDER.search(name))

    old, new = sides(is_needed)
    before = set(map(_without_place, old.book.rules))
    fresh = [rule for rule in new.book.rules if _without_place(rule) not in before]
    is_suspect = may_contradict(each for each in new.meanings(fresh) if not each.entry)
    # An entry's expectation need not be in the words of the rule that it tracks.
    entries = (entry for entry in new.view.library.entries if entry.in_place and entry.expect)
    tracked = {entry.in_place for entry in entries if entry.expect and is_suspect(str(entry.expect.fields()))}
    waiting = [name for name in new.files.unwanted if is_near(name) and _IN_A_RULES_FOLDER.search(name)]
    texts = new.files.plain_texts(waiting)
    more = {
        name
        for name in waiting
        if name in tracked or name not in texts or _INCLUDE.search(texts[name]) or is_suspect(texts[name])
    }
    if not new.book.usual_model:  # any one of Claude's files decides how tokens are counted
        more.update([name for name in waiting if "claude" in name.lower()][:1])
    if more:
        old, new = sides(lambda name: name in more or is_needed(name), new)
    new.examined = [
        rule
        for rule in new.book.rules
        if rule.source in tracked
        or (rule.source not in more and _without_place(rule) not in before)
        or is_suspect(rule.text)
    ]
    return old, new


def _without_place(rule: Rule) -> Rule:
    return replace(rule, line=0, last_line=0, id="")
