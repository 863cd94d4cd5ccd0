"""The places that entries can be exported to, and what each one holds."""

from enum import StrEnum

from rematch_git.entries import export_files
from rematch_git.entries.entry import Guard
from rematch_git.entries.library import Trial
from rematch_git.hosts import all_hosts, exports
from rematch_git.hosts.omp import instructions as omp
from rematch_git.hosts.omp import rules


class Target(StrEnum):
    AGENTS_MD = "agents-md"
    CLAUDE_MD = "claude-md"
    OMP_RULES = "omp-rules"
    SKILLS = "skills"
    CLAUDE_SKILLS = "claude-skills"


PLACES = {
    Target.AGENTS_MD: exports.AGENTS_MD,
    Target.CLAUDE_MD: exports.CLAUDE_MD,
    Target.OMP_RULES: omp.RULES,
    Target.SKILLS: exports.SKILLS,
    Target.CLAUDE_SKILLS: exports.CLAUDE_SKILLS,
}
BLOCKS = (Target.AGENTS_MD, Target.CLAUDE_MD)
SKILLS = (Target.SKILLS, Target.CLAUDE_SKILLS)


def content_of(trial: Trial, guard: Guard | None, target: Target) -> dict[str, str]:
    """Return an entry's export: its line by id for a block in a file, or its texts by path for a folder."""
    if target in BLOCKS:
        return {trial.entry.id: export_files.block_line(trial)}
    return export_files.exported_skill_files(trial) if target in SKILLS else rules.rule_files(trial, guard)


def carries(target: Target, guard: Guard) -> bool:
    return target is Target.OMP_RULES and rules.ttsr_fields(guard) is not None


def hidden_from(new: str, old: str) -> list[str]:
    """The titles of the hosts that stop reading the file `old` once there is a file `new`."""
    return [
        host.title
        for host in all_hosts()
        if [name for name in host.instructions.RIVALS if name in (new, old)] == [new, old]
    ]
