"""Which sessions a rule concerns, and which of them were told it."""

import posixpath
from dataclasses import dataclass

from rematch_git.hosts.exports import AGENTS_MD, CLAUDE_MD
from rematch_git.rules.rule import Rule
from rematch_git.rules.told import RuleSearch, Told
from rematch_git.sessions.digest import Digest
from rematch_git.sessions.predicate import matching_paths
from rematch_git.workflows.past_rule_files import PastRuleFiles
from rematch_git.workflows.rule_ages import Age


@dataclass(frozen=True, slots=True)
class Reach:
    rule: Rule
    age: Age
    search: RuleSearch
    past: PastRuleFiles

    def told(self, digest: Digest) -> Told | None:
        may_be_reworded = digest.start < self.age.worded
        return self.search.told(digest, self.past.then(digest), may_be_reworded=may_be_reworded)

    def is_loaded_by(self, host: str) -> bool:
        """Whether the host gets the rule from its own file today."""
        return self.search.is_in_own_file(self.past.today_in(host))

    def concerns(self, digest: Digest) -> bool:
        """It does not if the file is for another tool, or if the host loads a copy, which is judged."""
        today = self.past.today[digest.host]
        if self.is_loaded_by(digest.host):
            return True
        if self.search.loads_in(today):
            return False
        is_for_all = posixpath.basename(self.rule.source) in (AGENTS_MD, CLAUDE_MD)
        if is_for_all or self.rule.source in today.skipped:
            return True
        # A like rule that once stood in the host's own file says nothing about another tool's file.
        return self.search.is_in_own_file(self.past.then(digest)) or bool(self.search.opened(digest))

    def covers(self, digest: Digest) -> bool:
        """Whether the session touched the files that the rule is confined to, if it is confined."""
        return not self.rule.paths or bool(matching_paths(self.rule.paths, digest.paths))
